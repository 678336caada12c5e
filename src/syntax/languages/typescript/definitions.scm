; Followed by the patterns in `ecmascript`.

(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(type_alias_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @enum
[(internal_module name: (_) @name) (module name: (_) @name)] @module

(function_signature name: (_) @name) @function @declaration
[(method_signature name: (_) @name) (abstract_method_signature name: (_) @name)] @method @declaration
(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)]) @method
(variable_declarator
  name: (identifier) @name
  value: [
    (as_expression (parenthesized_expression [(arrow_function) (function_expression)]))
    (satisfies_expression (parenthesized_expression [(arrow_function) (function_expression)]))
  ]) @function
(property_signature name: (_) @name type: (type_annotation (function_type))) @method @declaration

[(public_field_definition name: (_) @name) (property_signature name: (_) @name)] @field
(method_definition
  parameters: (formal_parameters
    (required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name) @field))
(enum_assignment name: (_) @name) @variant
(enum_body name: (_) @name @variant)

(ambient_declaration) @wrapper
[(type_annotation) (type_arguments) (type_parameters) (if_statement) (try_statement)] @local

(public_field_definition
  name: (_) @name
  value: (call_expression
    function: (identifier) @_wrapper
    arguments: (arguments . [(arrow_function) (function_expression)]))
  (#not-any-of? @_wrapper "computed" "effect" "setTimeout" "setInterval")) @method @recast

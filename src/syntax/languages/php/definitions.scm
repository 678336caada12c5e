(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(trait_declaration name: (_) @name) @trait
(enum_declaration name: (_) @name) @enum
(namespace_definition name: (_) @name body: (_)) @module
(namespace_definition name: (_) @name) @module @unbraced

(function_definition name: (_) @name) @function
(method_declaration name: (_) @name body: (_)) @method
(method_declaration name: (_) @name) @method @declaration
(assignment_expression
  left: (variable_name (name) @name)
  right: [(anonymous_function) (arrow_function)]) @function

(const_element . (name) @name) @constant
(function_call_expression
  function: (name) @_define
  arguments: (arguments . (argument [(string) (encapsed_string)] @name))
  (#eq? @_define "define")) @constant
(property_element name: (variable_name (name) @name)) @field
(method_declaration
  parameters: (formal_parameters
    (property_promotion_parameter name: (variable_name (name) @name)) @field))
(enum_case name: (_) @name) @variant

[(const_declaration) (property_declaration)] @wrapper

(class_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @struct
(union_declaration name: (_) @name) @union
(record_declaration name: (_) @name) @record
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(delegate_declaration name: (_) @name) @type
(namespace_declaration name: (_) @name) @module
(file_scoped_namespace_declaration name: (_) @name) @module @unbraced

(method_declaration name: (_) @name body: (_)) @method
(method_declaration name: (_) @name) @method @declaration
(constructor_declaration name: (_) @name) @method
(destructor_declaration "~" @name name: (_) @name) @method
(operator_declaration "operator" @name operator: _ @name) @method
(conversion_operator_declaration "operator" @name type: (_) @name) @method
(indexer_declaration "this" @name) @method
(local_function_statement name: (_) @name) @function

(field_declaration
  (modifier) @_modifier
  (variable_declaration (variable_declarator) @name)
  (#eq? @_modifier "const")) @constant
[
  (field_declaration (variable_declaration (variable_declarator) @name))
  (event_field_declaration (variable_declaration (variable_declarator) @name))
  (property_declaration name: (_) @name)
  (event_declaration name: (_) @name)
] @field
(record_declaration (parameter_list (parameter name: (_) @name) @field))
(enum_member_declaration name: (_) @name) @variant

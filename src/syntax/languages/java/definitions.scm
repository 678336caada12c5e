(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @record
(enum_declaration name: (_) @name) @enum
[(interface_declaration name: (_) @name) (annotation_type_declaration name: (_) @name)] @interface
(module_declaration name: (_) @name) @module

[
  (method_declaration name: (_) @name body: (_))
  (constructor_declaration name: (_) @name)
  (compact_constructor_declaration name: (_) @name)
] @method
[
  (method_declaration name: (_) @name)
  (annotation_type_element_declaration name: (_) @name)
] @method @declaration

(field_declaration declarator: (_) @name) @variable
(constant_declaration declarator: (_) @name) @constant
(record_declaration parameters: (formal_parameters (formal_parameter name: (_) @name) @field))
(enum_constant name: (_) @name) @variant

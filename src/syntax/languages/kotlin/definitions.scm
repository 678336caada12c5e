(class_declaration "interface" name: (_) @name) @interface
(class_declaration (modifiers (class_modifier "enum")) name: (_) @name) @enum
(class_declaration name: (_) @name) @class
(object_declaration name: (_) @name) @object
(companion_object name: (_) @name) @object
(companion_object !name (#set! name "Companion")) @object
(type_alias type: (_) @name) @type

(function_declaration [(user_type) (nullable_type)] @owner name: (_) @name) @function
(function_declaration name: (_) @name (function_body)) @function
(function_declaration name: (_) @name) @function @declaration
(secondary_constructor "constructor" @name) @method

(property_declaration
  (variable_declaration . (identifier) @name)
  [(lambda_literal) (anonymous_function)]) @function
(property_declaration (variable_declaration . (identifier) @name)) @variable
(class_parameter ["val" "var"] . (identifier) @name) @field
(enum_entry (identifier) @name) @variant

[(block) (lambda_literal) (anonymous_function)] @local

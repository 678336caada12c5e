(class_declaration declaration_kind: "struct" name: (_) @name) @struct
(class_declaration declaration_kind: "enum" name: (_) @name) @enum
(class_declaration declaration_kind: "extension" name: (_) @name) @impl
(class_declaration name: (type_identifier) @name) @class
(protocol_declaration name: (_) @name) @interface
(typealias_declaration "typealias" . (type_identifier) @name) @type
(associatedtype_declaration "associatedtype" . (type_identifier) @name) @type @declaration

(function_declaration name: (simple_identifier) @name) @function
(protocol_function_declaration name: (simple_identifier) @name) @method @declaration
; An operator. The grammar gives the return type the field `name` too.
(function_declaration name: _ @name (#match? @name "^[-+*/%=!<>&|^~?.]+$")) @function
[
  (init_declaration "init" @name)
  (deinit_declaration "deinit" @name)
  (subscript_declaration "subscript" @name)
] @method
(macro_declaration "macro" . (simple_identifier) @name) @macro

(property_declaration name: (pattern (simple_identifier) @name)) @variable
(protocol_property_declaration name: (pattern (simple_identifier) @name)) @field
(enum_entry name: (simple_identifier) @name) @variant

(statements) @local

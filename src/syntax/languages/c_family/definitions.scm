; Matched against the skeleton that `skeleton.rs` writes. The lexer takes the macros.
; A variable or field whose declarator turns out to be a function's is a prototype.

(struct_specifier name: (_) @name body: (_)) @struct
(union_specifier name: (_) @name body: (_)) @union
(enum_specifier name: (_) @name body: (_)) @enum
(type_definition type: (struct_specifier !name) declarator: (type_identifier) @name) @struct
(type_definition type: (union_specifier !name) declarator: (type_identifier) @name) @union
(type_definition type: (enum_specifier !name) declarator: (type_identifier) @name) @enum
(type_definition declarator: (_) @name) @type

(function_definition declarator: (_) @name) @function

(declaration
  (storage_class_specifier) @_storage
  declarator: (_) @name
  (#eq? @_storage "extern")) @variable @declaration
(declaration declarator: (_) @name) @variable
(field_declaration declarator: (_) @name) @field
(enumerator name: (_) @name) @variant

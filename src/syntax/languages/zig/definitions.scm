(variable_declaration . (identifier) @name (struct_declaration)) @struct
(variable_declaration . (identifier) @name (opaque_declaration)) @struct
(variable_declaration . (identifier) @name (union_declaration)) @union
(variable_declaration . (identifier) @name [(enum_declaration) (error_set_declaration)]) @enum

(function_declaration name: (_) @name body: (_)) @function
(function_declaration name: (_) @name) @function @declaration

; `const std = @import("std")` is an import.
((variable_declaration "const" . (identifier) @name) @constant
  (#not-match? @constant "^[^=]*= *@import[(]"))
(variable_declaration "var" . (identifier) @name) @variable
(enum_declaration (container_field name: (identifier) @name) @variant)
(error_set_declaration (identifier) @name @variant)
[
  (source_file (container_field name: (identifier) @name) @field)
  (struct_declaration (container_field name: (identifier) @name) @field)
  (union_declaration (container_field name: (identifier) @name) @field)
]

(test_declaration [(string) (identifier)] @name) @test

(block) @local

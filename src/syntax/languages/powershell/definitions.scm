; `names.rs` takes the `$` and the scope off a name.

(class_statement . (simple_name) @name) @class
(enum_statement . (simple_name) @name) @enum
(function_statement (function_name) @name) @function
(class_method_definition (simple_name) @name) @method
(class_property_definition (variable) @name) @field
(enum_member (simple_name) @name) @variant
(assignment_expression
  (left_assignment_expression) @name
  (assignement_operator) @_operator
  (#eq? @_operator "=")
  (#match? @name "^[$]([A-Za-z]+:)?[A-Za-z_][A-Za-z_0-9]*$")
  (#not-match? @name "^[$]([Nn]ull|[Ee]nv:.*)$")) @variable

(command
  command_name: (command_name) @_runner
  command_elements: (command_elements . (command_argument_sep) . (array_literal_expression) @name)
  (#eq? @_runner "It")) @test
(command
  command_name: (command_name) @_runner
  command_elements: (command_elements . (command_argument_sep) . (array_literal_expression) @name)
  (#any-of? @_runner "Describe" "Context")) @suite

[(script_block_expression) (statement_block)] @local

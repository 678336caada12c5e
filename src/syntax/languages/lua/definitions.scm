(function_declaration name: (_) @name) @function
(assignment_statement
  (variable_list . [(identifier) (dot_index_expression)] @name .)
  (expression_list . (function_definition) .)) @function
(assignment_statement
  (variable_list . (bracket_index_expression table: (_) @owner field: (string) @name) .)
  (expression_list . (function_definition) .)) @function
(field name: [(identifier) (string)] @name value: (function_definition)) @method

; `local json = require("json")` is an import.
(assignment_statement
  (variable_list [(identifier) (dot_index_expression)] @name)
  (expression_list) @_value
  (#not-match? @_value "^require[ ('\"]")) @variable
(variable_declaration (variable_list (identifier) @name)) @variable

(function_call
  name: (identifier) @_runner
  arguments: (arguments . (string) @name . (function_definition))
  (#any-of? @_runner "it" "test")) @test
(function_call
  name: (identifier) @_runner
  arguments: (arguments . (string) @name . (function_definition))
  (#any-of? @_runner "describe" "context")) @suite

(variable_declaration) @wrapper
(block) @local

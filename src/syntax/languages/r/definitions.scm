(binary_operator
  lhs: [(identifier) (string)] @name
  operator: ["<-" "<<-" "="]
  rhs: (function_definition)) @function
(binary_operator
  lhs: (extract_operator lhs: (_) @owner rhs: (identifier) @name)
  operator: ["<-" "<<-" "="]
  rhs: (function_definition)) @function
(binary_operator
  lhs: (identifier) @name
  operator: ["<-" "="]
  rhs: (call function: [(identifier) @_maker (namespace_operator rhs: (identifier) @_maker)])
  (#any-of? @_maker "R6Class" "setRefClass" "setClass" "new_class" "ggproto")) @class
(binary_operator lhs: (identifier) @name operator: ["<-" "="]) @variable

; The methods of R6 and reference classes, and the functions of any other list.
(call
  function: (identifier) @_list
  arguments: (arguments (argument name: (_) @name value: (function_definition)) @method)
  (#any-of? @_list "list" "ggproto"))

(call
  function: (identifier) @_maker
  arguments: (arguments . (argument value: (string) @name))
  (#eq? @_maker "setClass")) @class
(call
  function: (identifier) @_maker
  arguments: (arguments . (argument value: (string) @name))
  (#any-of? @_maker "setGeneric" "setMethod")) @function

(call
  function: (identifier) @_runner
  arguments: (arguments . (argument value: (string) @name))
  (#any-of? @_runner "test_that" "it")) @test

[(function_definition) (arguments) (for_statement) (while_statement)] @local

; Shared by JavaScript and TypeScript.

[(class_declaration name: (_) @name) (class name: (_) @name)] @class
[
  (function_declaration name: (_) @name)
  (generator_function_declaration name: (_) @name)
  (function_expression name: (_) @name)
  (generator_function name: (_) @name)
] @function
(method_definition name: (_) @name) @method

(export_statement value: (class !name) (#set! name "default")) @class
(export_statement
  value: [(arrow_function) (function_expression !name)]
  (#set! name "default")) @function

(variable_declarator name: (identifier) @name value: (class)) @class
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function) (function_expression) (generator_function)]) @function

(variable_declarator
  name: (identifier) @name
  value: (parenthesized_expression [(arrow_function) (function_expression) (generator_function)])) @function

; Wrappers that return the function given to them.
(variable_declarator
  name: (identifier) @name
  value: (call_expression
    function: (_) @_wrapper
    arguments: (arguments . [(arrow_function) (function_expression)]))
  (#any-of? @_wrapper
    "memo" "React.memo" "forwardRef" "React.forwardRef" "useCallback" "React.useCallback"
    "observer" "debounce" "throttle" "memoize" "once" "cache")) @function

; `const fs = require("fs")` is an import.
(variable_declarator
  name: (identifier) @name
  value: (_) @_value
  (#not-match? @_value "^require[(]")) @variable
(variable_declarator name: (identifier) @name !value) @variable

(pair
  key: [(property_identifier) (string)] @name
  value: [(arrow_function) (function_expression) (generator_function)]) @method

(assignment_expression
  left: (member_expression object: (_) @owner property: (_) @name)
  right: (class)
  (#not-eq? @name "exports")) @class
(assignment_expression
  left: (member_expression object: (_) @owner property: (_) @name)
  right: [(arrow_function) (function_expression) (generator_function)]
  (#not-eq? @name "exports")) @function
(assignment_expression
  left: (member_expression object: (_) @owner property: (_) @name)
  right: [
    (parenthesized_expression [(arrow_function) (function_expression) (generator_function)])
    (assignment_expression right: [(arrow_function) (function_expression) (generator_function)])
    (assignment_expression
      right: (assignment_expression
        right: [(arrow_function) (function_expression) (generator_function)]))
  ]
  (#not-eq? @name "exports")) @function
(assignment_expression
  left: (member_expression object: (_) @owner property: (_) @_prototype)
  right: (object
    [
      (method_definition name: (_) @name)
      (pair
        key: [(property_identifier) (string)] @name
        value: [(arrow_function) (function_expression) (generator_function)])
    ] @method)
  (#eq? @_prototype "prototype"))
(assignment_expression
  left: (member_expression property: (_) @_exports)
  right: [(arrow_function) (function_expression !name)]
  (#eq? @_exports "exports")
  (#set! name "exports")) @function
(assignment_expression
  left: (identifier) @name
  right: [(arrow_function) (function_expression) (generator_function)]) @function
(assignment_expression
  left: (member_expression object: (_) @_exports property: (_) @name)
  (#any-of? @_exports "exports" "module.exports")) @variable

[(export_statement) (lexical_declaration) (variable_declaration)] @wrapper
(decorator) @attribute
[(arrow_function) (function_expression) (generator_function) (for_statement) (for_in_statement)] @local

; Any call whose first argument is a function wraps it, unless the callee is known to run it.
([
  (variable_declarator
    name: (identifier) @name
    value: (call_expression
      function: [
        (identifier) @_callee
        (call_expression function: (identifier) @_callee)
        (member_expression object: (identifier) property: (_) @_callee)
      ]
      arguments: [
        (arguments . [(arrow_function) (function_expression) (generator_function)])
        (arguments . (string) . [(arrow_function) (function_expression)] .)
      ]))
  (assignment_expression
    left: (member_expression property: (_) @name)
    right: (call_expression
      function: (identifier) @_callee
      arguments: (arguments . [(arrow_function) (function_expression)])))
] @function @recast
  (#not-any-of? @_callee
    "map" "flatMap" "filter" "reduce" "reduceRight" "find" "findIndex" "findLast" "findLastIndex"
    "some" "every" "sort" "toSorted" "forEach" "replace" "replaceAll" "then" "catch" "finally"
    "setTimeout" "setInterval" "setImmediate" "requestAnimationFrame" "createServer" "on" "subscribe"
    "useMemo" "useState" "computed" "derived" "by" "watch" "watchEffect" "effect" "createMemo"
    "lazy" "refine" "transform" "preprocess" "custom" "run"))
(variable_declarator
  name: (identifier) @name
  value: (call_expression
    function: (_) @_outer
    arguments: (arguments
      . (call_expression
        function: (_) @_inner
        arguments: (arguments . [(arrow_function) (function_expression)]))))
  (#match? @_outer "^(React[.])?[A-Za-z]+$")
  (#match? @_inner "^(React[.])?[A-Za-z]+$")) @function @recast

; `export const { a, b: c, d = 1, ...e } = f()`
(export_statement
  (lexical_declaration
    (variable_declarator
      name: [
        (object_pattern
          [
            (shorthand_property_identifier_pattern) @name
            (pair_pattern
              value: [
                (identifier) @name
                (assignment_pattern left: (identifier) @name)
                (object_pattern (shorthand_property_identifier_pattern) @name)
                (array_pattern (identifier) @name)
              ])
            (object_assignment_pattern left: (shorthand_property_identifier_pattern) @name)
            (rest_pattern (identifier) @name)
          ] @variable @added)
        (array_pattern
          [
            (identifier) @name
            (assignment_pattern left: (identifier) @name)
            (rest_pattern (identifier) @name)
          ] @variable @added)
      ])))

(call_expression
  function: [
    (identifier) @_runner
    (member_expression object: (identifier) @_runner property: (_) @_mode)
    (call_expression function: (member_expression object: (identifier) @_runner))
  ]
  arguments: (arguments . [(string) (template_string)] @name . (_))
  (#any-of? @_runner "it" "test" "specify")
  (#not-any-of? @_mode "describe" "step")) @test
(call_expression
  function: [
    (identifier) @_runner
    (member_expression object: (identifier) @_runner)
    (member_expression property: (_) @_runner)
    (call_expression function: (member_expression object: (identifier) @_runner))
  ]
  arguments: (arguments . [(string) (template_string)] @name . (_))
  (#any-of? @_runner "describe" "suite")) @suite

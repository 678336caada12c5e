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

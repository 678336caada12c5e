; Followed by the patterns in `ecmascript`.

(field_definition property: (_) @name value: [(arrow_function) (function_expression)]) @method
(field_definition property: (_) @name) @field

(statement_block) @local

(field_definition
  property: (_) @name
  value: (call_expression
    function: (identifier) @_wrapper
    arguments: (arguments . [(arrow_function) (function_expression)]))
  (#not-any-of? @_wrapper "computed" "effect" "setTimeout" "setInterval")) @method @recast

; TypeScript declares its fields, so only JavaScript gets them by assignment.
(assignment_expression left: (member_expression object: (this) property: (_) @name)) @member
[(method_definition) (function_declaration) (function_expression)] @receiver

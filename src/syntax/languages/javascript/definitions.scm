; Followed by the patterns in `ecmascript`.

(field_definition property: (_) @name value: [(arrow_function) (function_expression)]) @method
(field_definition property: (_) @name) @field

(statement_block) @local

(class_definition name: (_) @name) @class
(trait_definition name: (_) @name) @trait
[(object_definition name: (_) @name) (package_object name: (_) @name)] @object
(enum_definition name: (_) @name) @enum
(type_definition name: (_) @name) @type
(package_clause name: (_) @name body: (_)) @module
(extension_definition parameters: (parameters . (parameter type: (_) @name))) @impl

(function_definition name: (_) @name) @function
(function_declaration name: (_) @name) @function @declaration
(val_definition pattern: (identifier) @name value: (lambda_expression)) @function

[
  (val_definition pattern: (identifier) @name)
  (var_definition pattern: (identifier) @name)
  (val_declaration name: (_) @name)
  (var_declaration name: (_) @name)
  (given_definition name: (_) @name)
] @variable
(class_parameter name: (_) @name) @field
[(simple_enum_case name: (_) @name) (full_enum_case name: (_) @name)] @variant

(enum_case_definitions) @wrapper
[(block) (indented_block) (case_block) (lambda_expression)] @local

(call_expression
  function: (call_expression function: (identifier) @_runner arguments: (arguments . (string) @name))
  (#any-of? @_runner "test" "it" "property")) @test
(infix_expression left: (string) @name operator: (identifier) @_runner (#eq? @_runner "in")) @test

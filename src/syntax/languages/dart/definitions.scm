(class_declaration name: (_) @name) @class
(class_declaration (mixin_application_class . (identifier) @name)) @class
(mixin_declaration name: (_) @name) @trait
(enum_declaration name: (_) @name) @enum
(extension_type_declaration name: (extension_type_name . (identifier) @name)) @class
(extension_declaration class: (type . (type_identifier) @name)) @impl
(type_alias (type_identifier) @name) @type

[
  (function_declaration signature: (function_signature name: (_) @name))
  (local_function_declaration (function_signature name: (_) @name))
  (getter_declaration signature: (getter_signature name: (_) @name))
  (setter_declaration signature: (setter_signature name: (_) @name))
] @function
(external_function_declaration signature: (function_signature name: (_) @name)) @function @declaration

; A named constructor goes by the name after its dot.
(method_declaration
  signature: (method_signature
    [
      (function_signature name: (_) @name)
      (getter_signature name: (_) @name)
      (setter_signature name: (_) @name)
      (operator_signature "operator" @name operator: _ @name)
      (constructor_signature name: (identifier) @name . parameters: (_))
      (factory_constructor_signature name: (identifier) @name . parameters: (_))
    ])) @method
(member_declaration
  (declaration
    [
      (constructor_signature name: (identifier) @name . parameters: (_))
      (constant_constructor_signature name: (identifier) @name . parameters: (_))
      (redirecting_factory_constructor_signature name: (identifier) @name . parameters: (_))
    ])) @method
(member_declaration
  (declaration
    [
      (function_signature name: (_) @name)
      (getter_signature name: (_) @name)
      (setter_signature name: (_) @name)
      (factory_constructor_signature name: (identifier) @name . parameters: (_))
      (operator_signature "operator" @name operator: _ @name)
    ])) @method @declaration

(member_declaration
  (declaration
    [
      (static_final_declaration_list (static_final_declaration name: (_) @name))
      (initialized_identifier_list (initialized_identifier name: (_) @name))
    ])) @field
(top_level_variable_declaration
  (static_final_declaration_list (static_final_declaration name: (_) @name))) @constant
(top_level_variable_declaration
  (initialized_identifier_list (initialized_identifier name: (_) @name))) @variable
(enum_entry name: (_) @name) @variant

(call_expression
  function: (identifier) @_runner
  arguments: (arguments . (string_literal) @name)
  (#any-of? @_runner "test" "testWidgets")) @test
(call_expression
  function: (identifier) @_runner
  arguments: (arguments . (string_literal) @name)
  (#eq? @_runner "group")) @suite

(member_declaration) @wrapper

(contract_declaration name: (_) @name) @class
(library_declaration name: (_) @name) @object
(interface_declaration name: (_) @name) @interface
(struct_declaration name: (_) @name) @struct
(enum_declaration name: (_) @name) @enum
[
  (user_defined_type_definition name: (_) @name)
  (error_declaration name: (_) @name)
  (event_definition name: (_) @name)
] @type

[(function_definition name: (_) @name body: (_)) (modifier_definition name: (_) @name)] @function
(function_definition name: (_) @name) @function @declaration
[
  (constructor_definition "constructor" @name)
  (fallback_receive_definition ["fallback" "receive"] @name)
] @method

(constant_variable_declaration name: (_) @name) @constant
(state_variable_declaration name: (_) @name) @variable
(struct_member name: (_) @name) @field
(enum_value) @name @variant

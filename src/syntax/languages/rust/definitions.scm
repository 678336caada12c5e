(struct_item name: (_) @name) @struct
(enum_item name: (_) @name) @enum
(union_item name: (_) @name) @union
(trait_item name: (_) @name) @trait
(type_item name: (_) @name) @type
(associated_type name: (_) @name) @type @declaration
(impl_item type: (_) @name) @impl
(mod_item name: (_) @name body: (_)) @module
(mod_item name: (_) @name) @module @declaration

(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function @declaration
(macro_definition name: (_) @name) @macro

(const_item name: (_) @name) @constant
(static_item name: (_) @name) @variable
(field_declaration name: (_) @name) @field
(enum_variant name: (_) @name) @variant

; Macros such as `cfg_io! { ... }` wrap ordinary items.
(macro_invocation (token_tree) @items)

(attribute_item) @attribute
(block) @local

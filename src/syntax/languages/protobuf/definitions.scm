(message (message_name) @name) @struct
(enum (enum_name) @name) @enum
(service (service_name) @name) @interface
(extend (full_ident) @name) @impl
(rpc (rpc_name) @name) @method

[
  (field (identifier) @name)
  (map_field (identifier) @name)
  (oneof_field (identifier) @name)
] @field
(enum_field . (identifier) @name) @variant

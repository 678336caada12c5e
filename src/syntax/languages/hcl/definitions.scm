; A block is named as Terraform's expressions name it. `names.rs` adds `var.`, `local.` and `data.`.

(block
  . (identifier)
  . (string_lit (template_literal) @owner)
  . (string_lit (template_literal) @name)) @object
(block
  . (identifier) @_type
  . (string_lit (template_literal) @name)
  . (block_start)
  (#eq? @_type "variable")) @constant
(block
  . (identifier) @owner
  . (string_lit (template_literal) @name)
  . (block_start)
  (#eq? @owner "output")) @field
(block
  . (identifier) @owner
  . (string_lit (template_literal) @name)
  . (block_start)
  (#eq? @owner "module")) @module
(block
  . (identifier) @owner
  . (string_lit (template_literal) @name)
  . (block_start)
  (#not-any-of? @owner "dynamic" "provisioner" "backend")) @object
(block
  . (identifier) @_type
  (body (attribute . (identifier) @name) @constant)
  (#eq? @_type "locals"))

; A block is named by the address that expressions use for it.
(block . (identifier) @_block . (string_lit) @_type . (string_lit) @name
  (#eq? @_block "resource") (#set! holder "{_type}") (#set! name "{name}")) @definition.struct
(block . (identifier) @_block . (string_lit) @_type . (string_lit) @name
  (#any-of? @_block "data" "ephemeral") (#set! holder "{_block}.{_type}") (#set! name "{name}")) @definition.struct
(block . (identifier) @_block . (string_lit) @name
  (#eq? @_block "module") (#set! holder "module") (#set! name "{name}")) @definition.struct
(block . (identifier) @_block . (string_lit) @name
  (#eq? @_block "variable") (#set! holder "var") (#set! name "{name}")) @definition.constant
(block . (identifier) @_block . (string_lit) @name
  (#any-of? @_block "output" "provider" "check") (#set! holder "{_block}") (#set! name "{name}")) @definition.constant
(block . (identifier) @_block (body (attribute . (identifier) @name) @definition.constant)
  (#eq? @_block "locals") (#set! holder "local") (#set! name "{name}"))
(block . (identifier) @_block . (string_lit) @name (#eq? @_block "run")) @definition.test

(block . (identifier) @_block . (string_lit) @_module
  (body (attribute . (identifier) @ignore (expression (literal_value (string_lit) @import.module))) @import)
  (#eq? @_block "module") (#eq? @ignore "source") (#set! import.alias "module {_module}"))
(object_elem key: (_) @ignore val: (expression (literal_value (string_lit) @import.module))
  (#eq? @ignore "source") (#match? @import.module "^\"([a-z.]+/)?[A-Za-z0-9-]+/[a-z0-9-]+\"$")) @import

(comment) @comment

(function_call . (identifier) @call)
; A module's arguments are its variables, and its attributes are its outputs.
(block . (identifier) @_block . (string_lit) @_module (body (attribute . (identifier) @use))
  (#eq? @_block "module") (#not-any-of? @use "version" "count" "for_each" "providers" "depends_on")
  (#set! qualifier "module {_module}.var") (#set! name "{use}"))
((variable_expr) @_root . (get_attr (_) @_module) . (index)? . (get_attr (_) @use)
  (#eq? @_root "module") (#set! qualifier "module {_module}.output") (#set! name "{use}"))
((variable_expr) @_root . (get_attr (_) @_type) . (get_attr (_) @use)
  (#any-of? @_root "data" "ephemeral") (#set! qualifier "{_root}.{_type}") (#set! name "{use}"))
((variable_expr) @_root . (get_attr (_) @use)
  (#match? @_root "^(var|local|module|output)$|_") (#set! qualifier "{_root}") (#set! name "{use}"))

(use_declaration argument: (_) @import.path (#set! separator "::")) @import
(extern_crate_declaration name: (_) @import.module alias: (_)? @import.alias (#set! binds "first")) @import
(mod_item name: (_) @import.module @import.alias !body (#set! prefix "self::")) @import

(function_item name: (_) @name) @definition.function
(function_signature_item name: (_) @name) @definition.function
(macro_definition name: (_) @name) @definition.function
(struct_item name: (_) @name) @definition.struct
(union_item name: (_) @name) @definition.struct
(enum_item name: (_) @name) @definition.enum
(trait_item name: (_) @name) @definition.trait
(mod_item name: (_) @name body: (_)) @definition.module
(impl_item body: (declaration_list (type_item name: (_) @ignore)))
(type_item name: (_) @name) @definition.type
(const_item name: (_) @name) @definition.constant
(static_item name: (_) @name) @definition.constant
(impl_item type: (_) @name) @scope

; Items wrapped in a macro, as in `cfg_net! { pub fn connect() {} }`, are parsed a second time.
(macro_invocation (token_tree ["fn" "struct" "enum" "trait" "impl" "mod" "use"]) @embedded)
(macro_invocation (token_tree (token_tree ["fn" "struct" "enum" "trait" "impl" "mod" "use"])) @embedded)

(attribute_item) @attribute
(line_comment !inner) @comment
(block_comment !inner) @comment

(closure_expression) @closure
(parameter pattern: (identifier) @local type: (_) @type)
(closure_parameters (identifier) @local)
(tuple_struct_pattern type: (_) (identifier) @local)
(tuple_pattern (identifier) @local)
(for_expression pattern: (identifier) @local)
(let_declaration pattern: (identifier) @local type: (_)? @type value: (_) @value (#set! rebinds))
(let_declaration
  pattern: (identifier) @local
  !type
  value: [(struct_expression name: (_) @type)
          (_ function: (_) @constructor)
          (try_expression (_ function: (_) @constructor))] @value)
(field_declaration name: (_) @field type: (_) @type)

(impl_item trait: (_) @inherit)
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @inherit))
(struct_expression name: (_) @new)
(call_expression
  function: (_ value: (_ function: (scoped_identifier) @constructor) @qualifier field: (_) @call))
(call_expression
  function: [(identifier) @call
             (_ path: (_) @qualifier name: (_) @call)
             (_ value: (_) @qualifier field: (_) @call)])
(generic_function
  function: [(identifier) @call
             (_ path: (_) @qualifier name: (_) @call)
             (_ value: (_) @qualifier field: (_) @call)])
(arguments (scoped_identifier path: (_) @qualifier name: (_) @call) (#match? @call "^[a-z]"))
(macro_invocation macro: (_) @method_call)
(token_tree (identifier) @token . (token_tree))
(attribute (token_tree) @opaque)

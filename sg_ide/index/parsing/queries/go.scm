(package_clause (package_identifier) @package)
(import_spec name: (dot) path: (_) @import.module (#set! import.name "*")) @import
(import_spec name: (_)? @import.alias path: (_) @import.module (#set! binds "last")) @import

(function_declaration name: (_) @name) @definition.function
(method_declaration
  receiver: (parameter_list (parameter_declaration name: (_)? @receiver @ignore type: (_) @holder))
  name: (_) @name) @definition.method
(type_spec name: (_) @name type: (struct_type)) @definition.struct
(type_spec name: (_) @name type: (interface_type)) @definition.interface
(type_spec name: (_) @name) @definition.type
(type_alias name: (_) @name) @definition.type
(type_spec type: (interface_type (method_elem name: (_) @name) @definition.method))
(var_spec . name: (_) @name value: (expression_list . (func_literal))) @definition.function
(source_file
  [(const_declaration (const_spec . name: (identifier) @name) @definition.constant)
   (var_declaration (var_spec . name: (identifier) @name) @definition.constant)
   (var_declaration (var_spec_list (var_spec . name: (identifier) @name) @definition.constant))]
  (#not-eq? @name "_"))

(comment) @comment

(func_literal) @closure
(function_declaration parameters: (parameter_list (parameter_declaration name: (_) @local type: (_) @type)))
(method_declaration parameters: (parameter_list (parameter_declaration name: (_) @local type: (_) @type)))
(func_literal parameters: (parameter_list (parameter_declaration name: (_) @local type: (_) @type)))
(var_spec name: (identifier) @local type: (_)? @type)
(range_clause left: (expression_list (identifier) @local))
(short_var_declaration left: (expression_list (identifier) @local) right: (_) @value (#set! rebinds))
(short_var_declaration
  left: (expression_list . (identifier) @local)
  right: (expression_list
    . [(composite_literal type: (_) @type) (unary_expression operand: (composite_literal type: (_) @type))]) @value)
(field_declaration name: (_) @field type: (_) @type)

(type_spec type: (struct_type (field_declaration_list (field_declaration !name type: (_) @inherit))))
(type_spec type: (interface_type (type_elem . [(type_identifier) (qualified_type)] @inherit .)))
(composite_literal type: [(type_identifier) @new (qualified_type) @new (generic_type type: (_) @new)])
(call_expression function: [(identifier) @call (selector_expression operand: (_) @qualifier field: (_) @call)])
(type_conversion_expression type: (generic_type type: (_) @call))

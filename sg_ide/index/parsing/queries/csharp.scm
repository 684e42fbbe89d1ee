(namespace_declaration name: (_) @package)
(file_scoped_namespace_declaration name: (_) @package)
(using_directive name: (_) @import.alias (qualified_name) @import.path) @import
(using_directive !name [(identifier) (qualified_name)] @import.module (#set! import.name "*")) @import

(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.class
(struct_declaration name: (_) @name) @definition.struct
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(delegate_declaration name: (_) @name) @definition.type
(method_declaration name: (_) @name) @definition.method
(constructor_declaration name: (_) @name) @definition.method
(destructor_declaration (#set! name "Finalize")) @definition.method
(operator_declaration (#set! name "operator")) @definition.method
(conversion_operator_declaration (#set! name "operator")) @definition.method
(indexer_declaration (#set! name "this[]")) @definition.method
(local_function_statement name: (_) @name) @definition.function
(property_declaration
  name: (_) @name
  [(arrow_expression_clause) (accessor_list (accessor_declaration body: (_)))]) @definition.method
(field_declaration
  (modifier) @_modifier
  (variable_declaration (variable_declarator name: (_) @name "="))
  (#any-of? @_modifier "const" "static")) @definition.constant

(attribute_list) @attribute
[(comment) (documentation_comment)] @comment

(lambda_expression) @closure
(implicit_parameter) @local
(parameter type: (_) @type name: (_) @local)
(foreach_statement type: (_) @type left: (identifier) @local (#set! rebinds))
(local_declaration_statement
  (variable_declaration type: (_) @type (variable_declarator name: (_) @local))
  (#set! rebinds))
(variable_declaration
  type: (implicit_type)
  (variable_declarator name: (_) @local (object_creation_expression type: (_) @type)))
(field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @field)))
(property_declaration type: (_) @type name: (_) @field)

(base_list [(identifier) (generic_name) (qualified_name) (primary_constructor_base_type)] @inherit)
(object_creation_expression type: (_) @new)
(conditional_access_expression
  condition: (_) @qualifier
  (invocation_expression function: (member_binding_expression name: (_) @call)))
(invocation_expression
  function: [(identifier) @call
             (generic_name) @call
             (member_access_expression expression: _ @qualifier name: (_) @call)])

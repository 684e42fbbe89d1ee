(namespace_definition name: (_) @package)
(using_declaration "namespace" (_) @import.module (#set! import.name "*")) @import
(using_declaration (qualified_identifier) @import.path (#set! separator "::")) @import

(function_definition
  declarator: (_
    declarator: (identifier) @ignore
    parameters: (_ (_ type: (_) @name) .))
  (#match? @ignore "^(TYPED_)?TEST(_[FP])?$")) @definition.test

; include: c

(function_definition declarator: (reference_declarator (_ declarator: (_) @name parameters: (_)))) @definition.function
(function_definition declarator: (operator_cast) (#set! name "operator")) @definition.function
(field_declaration declarator: (_ declarator: (_) @name parameters: (_)) default_value: (_)) @definition.method
(class_specifier name: (_) @name body: (_)) @definition.class
(alias_declaration name: (_) @name) @definition.type
(concept_definition name: (_) @name) @definition.type

(template_declaration parameters: (_) @attribute)

(lambda_expression) @closure
(parameter_declaration type: (_) @type declarator: (reference_declarator (identifier) @local))
(declaration
  type: (_) @type
  declarator: (init_declarator
    declarator: [(identifier) @local (_ declarator: (identifier) @local) (reference_declarator (identifier) @local)]))
(field_declaration type: (_) @type declarator: [(field_identifier) @field (_ declarator: (field_identifier) @field)])

(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @inherit)
(new_expression type: (_) @new)
(call_expression function: [(qualified_identifier) (template_function)] @call)

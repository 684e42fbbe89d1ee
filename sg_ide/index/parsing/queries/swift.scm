(import_declaration (identifier) @import.module (#set! import.name "*")) @import

(class_declaration declaration_kind: "extension" name: (_) @name) @scope
(class_declaration declaration_kind: "struct" name: (_) @name) @definition.struct
(class_declaration declaration_kind: "enum" name: (_) @name) @definition.enum
(class_declaration name: (type_identifier) @name) @definition.class
(protocol_declaration name: (_) @name) @definition.interface
(typealias_declaration (type_identifier) @name) @definition.type
(function_declaration "func" . _ @name) @definition.function
(protocol_function_declaration "func" . _ @name) @definition.method
(init_declaration "init" @name) @definition.method
(deinit_declaration "deinit" @name) @definition.method
(subscript_declaration "subscript" @name) @definition.method
(property_declaration (_ bound_identifier: (simple_identifier) @name) (computed_property)) @definition.method
(source_file (_ (value_binding_pattern) (_ bound_identifier: (simple_identifier) @name)) @definition.constant)
(property_declaration
  (_ (property_modifier "static"))
  (_ bound_identifier: (simple_identifier) @name)) @definition.constant

(attribute) @attribute
[(comment) (multiline_comment)] @comment

(lambda_literal) @closure
(parameter (simple_identifier) @local . [(user_type) (optional_type) (function_type) (parameter_modifiers)] @type)
(statements (_ (_ bound_identifier: (simple_identifier) @local)))
(statements
  (_
    (_ bound_identifier: (simple_identifier) @local)
    . [(type_annotation) @type (_ . (simple_identifier) @constructor . (call_suffix))]))
(class_body
  (_
    (_ bound_identifier: (simple_identifier) @field)
    . [(type_annotation) @type (_ . (simple_identifier) @constructor . (call_suffix))]))

(inheritance_specifier inherits_from: (_) @inherit)
(constructor_expression constructed_type: (_) @new)
(call_expression
  . [(simple_identifier) @call
     (_ target: (_) @qualifier suffix: (_ suffix: (simple_identifier) @call))])

(package_header (identifier) @package)
(import_header
  (identifier) @import.path
  [(wildcard_import) @import.name (import_alias (type_identifier) @import.alias)]?) @import

(class_declaration "interface" (type_identifier) @name) @definition.interface
(class_declaration "enum" (type_identifier) @name) @definition.enum
(class_declaration (type_identifier) @name) @definition.class
(object_declaration (type_identifier) @name) @definition.class
(type_alias (type_identifier) @name) @definition.type
(function_declaration receiver: (_)? @holder (simple_identifier) @name (function_value_parameters)) @definition.function
(secondary_constructor (#set! name "constructor")) @definition.method
(anonymous_initializer (#set! name "init")) @definition.method
(source_file (property_declaration (variable_declaration (simple_identifier) @name)) @definition.constant)
(property_declaration
  (modifiers (property_modifier))
  (variable_declaration (simple_identifier) @name)) @definition.constant

(annotation) @attribute
[(line_comment) (multiline_comment)] @comment

(lambda_literal) @closure
(parameter . (simple_identifier) @local . (_) @type)
(lambda_parameters (variable_declaration . (simple_identifier) @local))
(statements (property_declaration (variable_declaration . (simple_identifier) @local (_)? @type)))
(statements
  (property_declaration
    (variable_declaration (simple_identifier) @local .)
    (call_expression . (simple_identifier) @constructor)))
(class_parameter (simple_identifier) @field . [(user_type) (nullable_type)] @type)
(class_body
  (property_declaration
    [(variable_declaration (simple_identifier) @field [(user_type) (nullable_type)] @type)
     ((variable_declaration (simple_identifier) @field .) (call_expression . (simple_identifier) @constructor))]))

(delegation_specifier
  [(user_type) @inherit (constructor_invocation (user_type) @inherit) (explicit_delegation (user_type) @inherit)])
(call_expression
  . [(simple_identifier) @call
     (navigation_expression . (_) @qualifier (navigation_suffix (simple_identifier) @call))])

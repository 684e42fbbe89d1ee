(import_require_clause (identifier) @import.alias source: (_) @import.module) @import
(class_body (_ name: (_) @name value: [(arrow_function) (function_expression)] @value) @definition.method)

; include: ecmascript

(abstract_class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(type_alias_declaration name: (_) @name) @definition.type
(enum_declaration name: (_) @name) @definition.enum
(internal_module name: (_) @name) @definition.module
(module name: [(identifier) (nested_identifier)] @name) @definition.module
(function_signature name: (_) @name (#set! overload "signature")) @definition.function
(class_body (method_signature name: (_) @name) @definition.method (#set! overload "signature"))
(interface_body (method_signature name: (_) @name) @definition.method (#set! overload "signature"))
(abstract_method_signature name: (_) @name (#set! overload "signature")) @definition.method
(ambient_declaration (lexical_declaration (variable_declarator name: (identifier) @name) @definition.constant))
(export_statement "=" (identifier) @default_export)
(export_statement "default" (abstract_class_declaration name: (_) @default_export))

(formal_parameters (_ pattern: (identifier) @local type: (_)? @type))
(variable_declarator name: (identifier) @local type: (_) @type)
(class_body (_ name: (_) @field [(type_annotation) @type (_ constructor: (_) @type)]))
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @field type: (_) @type)

(extends_clause value: [(identifier) (member_expression)] @inherit)
(implements_clause (_) @inherit)
(extends_type_clause type: (_) @inherit)

(package_declaration [(identifier) (scoped_identifier)] @package)
(import_declaration (scoped_identifier) @import.path (asterisk)? @import.name) @import

(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(annotation_type_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(method_declaration name: (_) @name) @definition.method
(constructor_declaration name: (_) @name) @definition.method
(compact_constructor_declaration name: (_) @name) @definition.method
(annotation_type_element_declaration name: (_) @name) @definition.method
(enum_constant name: (_) @name body: (_)) @definition.constant
(constant_declaration declarator: (variable_declarator name: (_) @name)) @definition.constant
(field_declaration
  (modifiers "static")
  declarator: (variable_declarator name: (_) @name value: (_))
  (#not-eq? @name "serialVersionUID")) @definition.constant
(field_declaration
  declarator: (variable_declarator name: (_) @name value: (object_creation_expression (class_body)))
  ) @definition.constant

[(annotation) (marker_annotation)] @attribute
[(line_comment) (block_comment)] @comment

(lambda_expression) @closure
(lambda_expression parameters: [(identifier) @local (inferred_parameters (identifier) @local)])
(formal_parameter type: (_) @type name: (identifier) @local)
(catch_formal_parameter (catch_type) @type name: (identifier) @local)
(enhanced_for_statement type: (_) @type name: (identifier) @local (#set! rebinds))
(resource type: (_) @type name: (identifier) @local)
(instanceof_expression right: (_) @type name: (identifier) @local)
(local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @local) (#set! rebinds))
(local_variable_declaration
  type: (type_identifier) @_inferred
  declarator: (variable_declarator name: (_) @local value: (object_creation_expression type: (_) @type))
  (#eq? @_inferred "var"))
(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @field))

(superclass (_) @inherit)
(super_interfaces (type_list (_) @inherit))
(extends_interfaces (type_list (_) @inherit))
(object_creation_expression type: (_) @new)
(method_reference . (_) @new "new")
(method_reference . (_) @qualifier (identifier) @method_call)
(method_invocation object: (object_creation_expression type: (_) @qualifier) name: (_) @method_call)
(method_invocation object: (_) @qualifier name: (_) @method_call)
(method_invocation !object name: (_) @method_call)

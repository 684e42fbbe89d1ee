(namespace_definition name: (_) @package)
(namespace_use_declaration
  (namespace_use_clause . [(name) (qualified_name)] @import.path alias: (_)? @import.alias) @import
  (#set! separator "\\"))
(namespace_use_declaration
  (namespace_name) @import.module
  body: (namespace_use_group (namespace_use_clause . (_) @import.name alias: (_)? @import.alias) @import))
([(require_expression (_) @import.module) (require_once_expression (_) @import.module)
  (include_expression (_) @import.module) (include_once_expression (_) @import.module)] @import
  (#match? @import.module "^('[^']*'|\"[^\"$]*\")$"))
([(require_expression (_ left: (name) right: (string) @import.module))
  (require_once_expression (_ left: (name) right: (string) @import.module))
  (include_expression (_ left: (name) right: (string) @import.module))
  (include_once_expression (_ left: (name) right: (string) @import.module))] @import
  (#set! prefix "."))

(class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(trait_declaration name: (_) @name) @definition.trait
(enum_declaration name: (_) @name) @definition.enum
(function_definition name: (_) @name) @definition.function
(method_declaration name: (_) @name) @definition.method
(const_element . (name) @name) @definition.constant

(attribute_list) @attribute
(comment) @comment

[(anonymous_function) (arrow_function)] @closure
(simple_parameter type: (_) @type name: (_) @local)
(property_promotion_parameter type: (_) @type name: (_) @field)
(property_declaration type: (_) @type (property_element name: (_) @field))
(assignment_expression
  left: (variable_name) @local
  right: (object_creation_expression . [(name) (qualified_name)] @type) @value)

(base_clause (_) @inherit)
(class_interface_clause (_) @inherit)
(use_declaration [(name) (qualified_name)] @inherit)
(object_creation_expression . [(name) (qualified_name)] @new)
(function_call_expression function: [(name) (qualified_name)] @call)
(member_call_expression object: (_) @qualifier name: (name) @call)
(nullsafe_member_call_expression object: (_) @qualifier name: (name) @call)
(scoped_call_expression scope: (_) @qualifier name: (name) @call)

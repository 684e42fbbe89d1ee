(package_clause name: (_) @package (#set! nested))
((import_declaration) @import.path @import (#set! keyword "import") (#set! wildcard "_"))

(class_definition name: (_) @name) @definition.class
(trait_definition name: (_) @name) @definition.trait
(enum_definition name: (_) @name) @definition.enum
[(object_definition name: (_) @name) (package_object name: (_) @name)] @definition.module
(type_definition name: (_) @name) @definition.type
[(function_definition name: (_) @name) (function_declaration name: (_) @name)] @definition.function
(given_definition name: (_) @name) @definition.constant
(compilation_unit (val_definition pattern: (identifier) @name) @definition.constant)
(object_definition body: (_ (val_definition pattern: (identifier) @name) @definition.constant))

(_ function: (_ function: (identifier) @ignore arguments: (_ . (string) @name))
  (#any-of? @ignore "test" "it" "property" "scenario" "Scenario")) @definition.test
(_ left: [(string) @name (_ right: (string) @name)] operator: (identifier) @ignore (#eq? @ignore "in")) @definition.test

(annotation) @attribute
[(comment) (block_comment)] @comment

[(lambda_expression) (case_clause)] @closure
(parameter name: (_) @local type: (_) @type)
(binding name: (_) @local type: (_)? @type)
(lambda_expression parameters: (identifier) @local)
(typed_pattern pattern: (identifier) @local type: (_) @type)
(case_class_pattern pattern: (identifier) @local)
(class_parameter name: (_) @field type: (_) @type)
(template_body
  (_ pattern: (identifier) @field
     [type: (_) @type value: (instance_expression . (_) @type) value: (_ function: (identifier) @constructor)]))
(block (_ pattern: (identifier) @local))
(indented_block (_ pattern: (identifier) @local))
(block
  (_ pattern: (identifier) @local
     . [type: (_) @type value: (instance_expression . (_) @type) value: (_ function: (identifier) @constructor)]))
(indented_block
  (_ pattern: (identifier) @local
     . [type: (_) @type value: (instance_expression . (_) @type) value: (_ function: (identifier) @constructor)]))

(extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @inherit)
(instance_expression
  . [(type_identifier) @new (stable_type_identifier) @new (generic_type type: (_) @new) (compound_type (_) @new)])
(_ function: (identifier) @call)
; A method with no parameters is called without brackets.
(field_expression value: (_) @qualifier field: (_) @call)
(_ left: (_) @qualifier operator: (identifier) @call)

; What JavaScript and TypeScript share.

(import_statement
  (import_clause (identifier) @import.alias @import)
  source: (_) @import.module
  (#set! import.name "default"))
(import_statement
  (import_clause
    [(namespace_import (identifier) @import.alias) @import
     (named_imports (import_specifier name: (_) @import.name alias: (_)? @import.alias) @import)])
  source: (_) @import.module)
(import_statement . source: (_) @import.module) @import
(export_statement
  [(namespace_export (identifier) @import.alias) @import
   (export_clause (export_specifier name: (_) @import.name alias: (_)? @import.alias) @import)]
  source: (_) @import.module)
; `export { a as b }` imports from the file itself.
(export_statement
  (export_clause (export_specifier name: (_) @import.name alias: (identifier) @import.alias) @import)
  !source
  (#not-eq? @import.alias "default")
  (#set! import.module ""))
(export_statement "*" source: (_) @import.module (#set! import.name "*")) @import
(variable_declarator
  name: [(identifier) @import.alias @import
         (object_pattern
           [(shorthand_property_identifier_pattern) @import.name
            (pair_pattern key: (_) @import.name value: (identifier) @import.alias)] @import)]
  value: [(_ function: (_) @_loader arguments: (_ . (string) @import.module))
          (_ (_ function: (import) @_loader arguments: (_ . (string) @import.module)))]
  (#any-of? @_loader "require" "import"))
(variable_declarator
  name: (identifier) @import.alias @import
  value: (_
    object: (_ function: (identifier) @_loader arguments: (_ . (string) @import.module))
    property: (_) @import.name)
  (#eq? @_loader "require"))
(call_expression
  function: [(identifier) (import)] @ignore
  arguments: (_ . (string) @import.module @import)
  (#any-of? @ignore "require" "import"))

(call_expression
  function: [(identifier) @ignore (_ object: (identifier) @ignore)
             (_ function: (_ object: (identifier) @ignore))]
  arguments: (_ . [(string) (template_string)] @name [(arrow_function) (function_expression)] @value)
  (#any-of? @ignore "it" "test" "specify" "xit" "fit")) @definition.test
(call_expression
  function: (_ property: (_) @ignore)
  arguments: (_ . [(string) (template_string)] @name [(arrow_function) (function_expression)] @value)
  (#eq? @ignore "test")) @definition.test

(class_declaration name: (_) @name) @definition.class
(function_declaration name: (_) @name) @definition.function
(generator_function_declaration name: (_) @name) @definition.function
(method_definition name: (_) @name) @definition.method
(pair
  key: [(property_identifier) (string)] @name
  value: [(arrow_function) (function_expression) (generator_function)] @value) @definition.method
(variable_declarator name: (identifier) @name value: (class) @value) @definition.class
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function) (function_expression) (generator_function)] @value) @definition.function
(variable_declarator
  name: (identifier) @name
  value: (_
    function: (_) @_wrapper
    arguments: (_ . [(arrow_function) (function_expression)] @value))
  (#match? @_wrapper "^(\\w+\\.)?(memo|forwardRef|useCallback|debounce|throttle)$")) @definition.function

; `module.exports = ...` and `export default ...` keep the value's own name if it has one.
(_
  left: (member_expression) @ignore
  right: [(identifier) @default_export (_ name: (_) @default_export)]
  (#eq? @ignore "module.exports"))
(export_statement
  "default"
  [(identifier) @default_export
   (function_declaration name: (_) @default_export)
   (class_declaration name: (_) @default_export)])
(export_specifier name: (_) @default_export alias: _ @_alias (#eq? @_alias "default"))
(_
  left: (member_expression) @ignore
  right: [(arrow_function) @definition.function
          (function_expression !name) @definition.function
          (class !name) @definition.class]
  (#eq? @ignore "module.exports")
  (#set! name "default"))
(export_statement
  value: [(arrow_function) @definition.function
          (function_expression !name) @definition.function
          (class !name) @definition.class]
  (#set! name "default"))

(assignment_expression left: [(identifier) (member_expression)] @name right: (class) @value) @definition.class
(assignment_expression
  left: [(identifier) (member_expression)] @name
  right: [(arrow_function) (function_expression) (generator_function)] @value) @definition.function
(function_expression name: (_) @name) @definition.function
(class name: (_) @name) @definition.class

(assignment_expression
  left: (_ object: (identifier) @name property: (_) @_prototype)
  right: (object)
  (#eq? @_prototype "prototype")) @scope
(arguments
  . (_ object: (identifier) @name property: (_) @_prototype)
  . (object)
  (#eq? @_prototype "prototype")) @scope
(program
  [(lexical_declaration (variable_declarator name: (identifier) @name) @definition.constant)
   (variable_declaration (variable_declarator name: (identifier) @name) @definition.constant)])
(export_statement
  [(lexical_declaration (variable_declarator name: (identifier) @name) @definition.constant)
   (variable_declaration (variable_declarator name: (identifier) @name) @definition.constant)])
(program
  (expression_statement
    (_
      left: (_ object: (_) @_exports) @name
      right: [(object) (array) (string) (number) (regex) (call_expression) (new_expression)]) @definition.constant)
  (#any-of? @_exports "exports" "module.exports"))
(variable_declarator
  name: (identifier) @name
  value: (object [(method_definition) (_ value: [(arrow_function) (function_expression)])])) @scope

(decorator) @attribute
(comment) @comment

[(arrow_function) (function_expression) (generator_function)] @closure
(arrow_function parameter: (identifier) @local)
(variable_declarator name: (identifier) @local)
(variable_declarator name: (identifier) @local value: [(this) @type (_ constructor: (_) @type)])
(shorthand_property_identifier_pattern) @local
(pair_pattern value: (identifier) @local)
(array_pattern (identifier) @local)
(for_in_statement left: (identifier) @local)
(assignment_expression
  left: (_ object: (this) property: (_) @field)
  right: (_ constructor: (_) @type))

(new_expression constructor: [(identifier) (member_expression)] @new)
(call_expression
  function: (_ object: (_ constructor: (_) @qualifier) property: (_) @call))
(call_expression
  function: (_ object: [(identifier) @call (_ object: (_) @qualifier property: (_) @call)] property: (_) @ignore)
  (#any-of? @ignore "call" "apply" "bind"))
(call_expression function: [(identifier) @call (_ object: (_) @qualifier property: (_) @call)])
(decorator [(identifier) (member_expression)] @call)

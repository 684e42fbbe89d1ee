(_
  method: (identifier) @ignore
  arguments: (_ (string) @import.module)
  (#any-of? @ignore "require" "autoload" "require_dependency")) @import
(_
  method: (identifier) @ignore
  arguments: (_ (string) @import.module)
  (#eq? @ignore "require_relative")
  (#set! prefix "./")) @import

(_
  method: (identifier) @ignore
  arguments: (_ . (string) @name)
  block: (_)
  (#any-of? @ignore "it" "test" "specify" "example" "scenario" "should" "xit")) @definition.test
(module name: (_) @name) @definition.module
(class name: (_) @name) @definition.class
(method name: (_) @name) @definition.method
(singleton_method object: (constant)? @holder name: (_) @name) @definition.method
(alias name: (_) @name) @definition.method
(_
  . method: (identifier) @ignore
  arguments: (_ . (simple_symbol) @name)
  (#any-of? @ignore "define_method" "define_singleton_method" "alias_method" "scope")) @definition.method
(_
  left: (constant) @name
  right: (_ receiver: (constant) @_maker)
  (#any-of? @_maker "Struct" "Class" "Data")) @definition.class
(assignment left: [(constant) (scope_resolution)] @name) @definition.constant

(comment) @comment

[(block) (do_block) (lambda)] @closure
(method_parameters [(identifier) @local (_ name: (identifier) @local)])
(block_parameters [(identifier) @local (_ name: (identifier) @local)])
(lambda_parameters [(identifier) @local (_ name: (identifier) @local)])
(destructured_parameter (identifier) @local)
(left_assignment_list (identifier) @local)
(rest_assignment (identifier) @local)
(exception_variable (identifier) @local)
(for pattern: (identifier) @local)
(operator_assignment left: (identifier) @local)
(assignment left: (identifier) @local right: (_) @value)
(assignment
  left: [(identifier) @local (instance_variable) @field]
  right: (_ receiver: [(constant) (scope_resolution)] @type method: (identifier) @_new) @value
  (#eq? @_new "new"))

(superclass [(constant) (scope_resolution)] @inherit)
(_
  . method: (identifier) @ignore
  arguments: (_ [(constant) (scope_resolution)] @inherit)
  (#any-of? @ignore "include" "extend" "prepend"))
(_
  left: (constant)
  right: (_ receiver: (constant) @_class arguments: (_ . [(constant) (scope_resolution)] @inherit))
  (#eq? @_class "Class"))
(_ receiver: [(constant) (scope_resolution)] @new method: (identifier) @ignore (#eq? @ignore "new"))
(_
  method: (identifier) @ignore
  arguments: (_ . [(constant) (scope_resolution)] @new)
  (#eq? @ignore "raise"))
(_
  method: (identifier) @ignore
  arguments: (_ . (simple_symbol) @method_call)
  (#match? @ignore "^(before_|after_|around_|validate$)"))
(block_argument (simple_symbol) @method_call (#set! qualifier "?"))
(_
  receiver: (_ receiver: [(constant) (scope_resolution)] @qualifier method: (identifier) @_new)
  method: (identifier) @method_call
  (#eq? @_new "new"))
(_ receiver: (_) @qualifier method: (identifier) @method_call)
(_ method: (identifier) @method_call)
; A bare word is a call unless it is a variable.
(identifier) @word

(_
  target: (identifier) @_keyword
  (arguments . [(alias) (dot)] @import.path (keywords (pair value: (alias) @import.alias))?)
  (#eq? @_keyword "alias")) @import
(_
  target: (identifier) @_keyword
  (arguments . (alias) @import.module)
  (#any-of? @_keyword "import" "use")
  (#set! import.name "*")) @import

(_ target: (identifier) @_keyword (arguments . (alias) @name) (#eq? @_keyword "defmodule")) @definition.module
(_ target: (identifier) @_keyword (arguments . (alias) @name) (#eq? @_keyword "defprotocol")) @definition.interface
(_
  target: (identifier) @_keyword
  (arguments (keywords (pair value: (alias) @name)))
  (#eq? @_keyword "defimpl")) @scope
(_
  target: (identifier) @_keyword
  (arguments
    . [(identifier) @name
       (_ target: (identifier) @name)
       (_ left: [(identifier) @name (_ target: (identifier) @name)] operator: "when")])
  (#match? @_keyword "^def((macro|guard|n)?p?|delegate)$")
  (#set! overload "clause")) @definition.function
(_
  target: (identifier) @_keyword
  (arguments . (string) @name)
  (do_block)
  (#any-of? @_keyword "test" "property")) @definition.test

(_
  operator: "@"
  operand: (_ target: (identifier) @_attribute (arguments [(string) (sigil)] @doc))
  (#eq? @_attribute "moduledoc"))
(_
  operator: "@"
  operand: (_ target: (identifier) @_attribute (arguments [(string) (sigil)]))
  (#eq? @_attribute "doc")) @comment
(_
  operator: "@"
  operand: (_ target: (identifier) @_attribute (arguments (_) @opaque))
  (#any-of? @_attribute "spec" "impl" "tag" "deprecated")) @attribute
(_
  operator: "@"
  operand: (_ target: (identifier) @_attribute (arguments (_) @opaque))
  (#match? @_attribute "^(typep?|opaque|(macro)?callback)$"))
(_
  operator: "@"
  operand: (_ target: (identifier) @name)
  (#not-any-of? @name "deprecated" "derive" "compile" "dialyzer" "enforce_keys" "before_compile")) @definition.constant
(_
  operator: "@"
  operand: (_ target: (identifier) @ignore)
  (#match? @ignore "^(\\w*doc|typep?|opaque|\\w*callbacks?|spec|impl|\\w*tag|behaviour)$"))
(comment) @comment

(_
  target: (identifier) @_keyword
  (arguments . (alias) @inherit)
  (#any-of? @_keyword "use" "behaviour" "defimpl"))
(struct (alias) @new)
(call
  target: (identifier) @call
  (#not-match? @call "^(def(p|module|macrop?|guardp?|impl|protocol|struct|delegate|exception)?|alias|import|require|use)$")
  (#not-match? @call "^(if|unless|case|cond|with|for|try|receive|quote|unquote|test|describe)$"))
(call target: (_ left: (_) @qualifier right: (identifier) @call) (arguments))
(_ operator: "|>" right: (identifier) @call)
(_
  operator: "&"
  operand: (_
    left: [(identifier) @call (_ target: (_ left: (_) @qualifier right: (identifier) @call))]
    operator: "/"))

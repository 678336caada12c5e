(class name: (_) @name) @class
(module name: (_) @name) @module
(assignment
  left: [(constant) (scope_resolution)] @name
  right: (call receiver: (constant) @_factory method: (identifier) @_new)
  (#any-of? @_factory "Class" "Struct" "Data")
  (#any-of? @_new "new" "define")) @class

(method name: (_) @name) @function
(singleton_method object: (_) @owner name: (_) @name) @method
(alias name: (_) @name) @method
(call
  method: (identifier) @_modifier
  arguments: (argument_list . [(method name: (_) @name) (singleton_method name: (_) @name)])) @method
(call
  method: (identifier) @_definer
  arguments: (argument_list . [(simple_symbol) (string . (string_content) .)] @name)
  (#any-of? @_definer "define_method" "define_singleton_method" "alias_method")) @method

(call
  method: (identifier) @_accessor
  arguments: (argument_list (simple_symbol) @name)
  (#any-of? @_accessor "attr" "attr_reader" "attr_writer" "attr_accessor")) @field
(assignment left: [(constant) (scope_resolution)] @name) @constant
(assignment left: [(global_variable) (class_variable)] @name) @variable

(call
  method: (identifier) @_runner
  arguments: (argument_list . (string) @name)
  block: (_)
  (#any-of? @_runner "it" "specify" "example" "scenario" "test" "should")) @test
(call
  method: (identifier) @_runner
  arguments: (argument_list . [(string) (constant) (scope_resolution)] @name)
  block: (_)
  (#any-of? @_runner "describe" "context" "feature")) @suite

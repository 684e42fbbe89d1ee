(package (full_ident) @package)
(import path: (string) @import.module) @import

(message (message_name) @name) @definition.struct
(enum (enum_name) @name) @definition.enum
(service (service_name) @name) @definition.interface
(rpc (rpc_name) @name) @definition.method

(comment) @comment

(message_or_enum_type) @use
(extend (full_ident) @use)

;;; marktidy.el --- Run marktidy in Markdown buffers  -*- lexical-binding: t -*-

(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs '(markdown-mode . ("marktidy-lsp"))))
(add-hook 'markdown-mode-hook #'eglot-ensure)

;; An older eglot asks for a save's edits before it has sent the latest keystrokes,
;; so the server offers it none.  This sends them first, and then asks.
(defun marktidy-before-save ()
  (when (derived-mode-p 'markdown-mode)
    (eglot--signal-textDocument/didChange)
    (with-demoted-errors "marktidy: %S"
      (eglot--apply-text-edits
       (jsonrpc-request (eglot-current-server) :textDocument/willSaveWaitUntil
                        (list :reason 1 :textDocument (eglot--TextDocumentIdentifier)))))))
(advice-add 'eglot--signal-textDocument/willSave :before #'marktidy-before-save)

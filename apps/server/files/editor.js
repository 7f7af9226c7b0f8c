// The check editor.

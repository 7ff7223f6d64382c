"""One module a screen. A GET renders HTML; a POST decides, and answers with what to say and show next."""

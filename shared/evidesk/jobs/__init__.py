"""Background work. A row in SQL says what is owed; a Celery message only says "look at this"."""

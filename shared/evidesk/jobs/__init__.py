"""Background work. A row in SQL says what is pending; a Celery message only says "look at this"."""

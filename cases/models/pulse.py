from django.db import models


class Pulse(models.Model):
    """When a worker last took a task from a queue. The schedule keeps an idle one taking them."""

    queue = models.CharField(max_length=50, primary_key=True)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Pulse of {self.queue}"

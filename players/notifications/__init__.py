"""What a person is told, in their list and by mail.

A service calls `telling.tell` in the transaction of what it tells. The row holds a kind and its
values, and the function that an app marked `@kind` in its `notifications` module words it
whenever it is shown or sent.
"""

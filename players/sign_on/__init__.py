"""Single sign-on through OpenID Connect: see docs/single-sign-on.md.

`provider` finds out who is at the browser, and gives a `Proof`. `matching` says which accounts
that opens, and `connections` stores the choice. The pages are in players.views.sign_on.
"""

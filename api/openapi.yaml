# The one source of every route: the server routes, checks and masks by this file, and the clients are generated from it.
# docs/development.md shows how to add a route.
#
# An operation can have:
#   x-permission      The permission that a key needs. With none, any key will do. With `security: []`, anyone can call.
#   x-people-only     Only a signed-in person can call.
#   x-hold            `refused` or `allowed`, while someone else has control of the screen. People can still read.
#   x-needs           What the call needs of its screen: its `records`, which outlive it; the `screen`, which is the default;
#                     its running `desktop`; or that and a turn at its `input`. Replies of the last two are masked.
#   x-history         Whose calls history records: `never`, `keys` or `always`. By default, always unless it is a GET.
#   x-repeats         For an operation with an Idempotency-Key: `replayed`, which is the default; `harmless`, if it may also
#                     run when a full disk cannot store the key; or `run_again`.
#   x-body-limit      The size of the body, in place of 128 KiB and 2,000 values.
#   x-also-at         Another path, outside /v1.
#   x-any-host        A fleet chooses the host that runs it.
#   x-relays          It only passes parts of its body on to other routes, which search them for the server's keys and record them.
#   x-signs-in        It gives a session for a password.
#   x-client          The clients' generated method, with the arguments that lead. One with `?` is optional, and leads only in Python.
#   x-client-by-hand  The clients' hand-written method.
#   x-no-client       Why the clients have no method for it.
#
# The server refuses unknown fields, and applies `required`, `enum`, `minimum`, `maximum`, `minItems`, `maxItems`, `maxProperties`,
# `minLength` and `maxLength`, which is 200 unless it is given. A schema can also have:
#   x-also              A word that is taken beside those of `enum`.
#   x-or-boolean        A boolean is taken in place of the text.
#   x-sizes             The limits of a text such as 1280x720.
#   x-coordinate        The screen checks the number's range, and answers COORDINATE_OUT_OF_RANGE.
#   x-unmasked          Why secrets are not masked in this text of a reply. Nor are they in one with `enum`, `pattern` or `format`.
#   x-unmasked-members  The names of such texts, at any depth, in an object that is not described further.
openapi: 3.1.0
info:
  title: screenhost
  version: '1'
  description: >-
    Full desktops for AI agents. Send `Authorization: Bearer KEY`. Every call but a file transfer or a stream
    answers within 30 seconds, and slow work returns an operation to wait on. Unknown request fields
    are refused. Replies may gain fields and values. `x-hold` says what a call gets while someone else
    has control of the screen: `refused` is 409 CONTROL_HELD. `x-people-only` calls need a signed-in person.
servers:
  - url: /v1
security:
  - key: []
  - session: []
tags:
  - {name: Screens, description: 'Create, list, power and delete screens.'}
  - {name: Saving, description: 'Templates, snapshots, reset and fork, with the screen''s memory.'}
  - {name: Looking, description: 'Screenshots, windows and the accessibility tree.'}
  - {name: Acting, description: 'Mouse, keyboard and clipboard. Calls on one screen run one at a time, in order of arrival.'}
  - {name: Models, description: 'Vendors'' computer-use calls, and MCP.'}
  - {name: Secrets, description: Values that screens can use and callers never get.}
  - {name: Commands, description: Programs that run as the desktop user.}
  - {name: Files, description: 'Streamed transfers, with the desktop user''s rights.'}
  - {name: Network, description: 'Ports, tunnels and DevTools. They reach only the guest''s loopback address, and need no network in the guest.'}
  - {name: People, description: 'The live view, view links and taking control.'}
  - {name: History, description: What was done on a screen.}
  - {name: Operators, description: Health and metrics.}
  - {name: Account, description: 'Sign-in, keys, the caller and this file.'}

paths:
  /screens:
    post:
      operationId: createScreen
      tags: [Screens]
      summary: Create a screen and start it
      x-permission: power
      x-hold: allowed
      x-any-host: true
      x-client: create()
      parameters: [&idempotency {$ref: '#/components/parameters/IdempotencyKey'}]
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/ScreenCreate'}}}
      responses: &begun
        '202':
          description: The work has begun.
          headers:
            Location: {required: true, description: Where to wait for it., schema: {type: string}}
          content: {application/json: {schema: &operation {$ref: '#/components/schemas/Operation'}}}
        default: &error {$ref: '#/components/responses/Error'}
    get:
      operationId: listScreens
      tags: [Screens]
      summary: List screens, newest first
      x-permission: read
      x-hold: allowed
      x-client: screens()
      parameters:
        - &limit {$ref: '#/components/parameters/Limit'}
        - &after {$ref: '#/components/parameters/After'}
        - {name: label, in: query, description: 'KEY:VALUE', schema: {type: string}}
        - {name: state, in: query, description: '`deleted` lists those that can be restored.', schema: &state {$ref: '#/components/schemas/State'}}
        - {name: kind, in: query, schema: &kind {$ref: '#/components/schemas/Kind'}}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/ScreenList'}}}
        default: *error
  /screens/{screen_id}:
    parameters: &screen [&screen_id {$ref: '#/components/parameters/ScreenId'}]
    get:
      operationId: getScreen
      tags: [Screens]
      summary: Read a screen's status
      x-permission: read
      x-hold: allowed
      x-client: info()
      responses: &one_screen
        '200':
          description: The screen.
          content: {application/json: {schema: {$ref: '#/components/schemas/Screen'}}}
        default: *error
    patch:
      operationId: updateScreen
      tags: [Screens]
      summary: Change what describes a screen
      description: While a person has control, a change of `ends_at` is refused.
      x-permission: power
      x-hold: allowed
      x-client: update()
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/ScreenUpdate'}}}
      responses: *one_screen
    delete:
      operationId: deleteScreen
      tags: [Screens]
      summary: Delete a screen
      description: >-
        Ends any other operation on it, except that it is refused while the screen is being saved. A persistent
        screen's disk and snapshots are kept for 7 days.
      x-permission: power
      x-hold: refused
      x-client: delete()
      responses: *begun
  /screens/{screen_id}/start:
    parameters: *screen
    post:
      operationId: startScreen
      tags: [Screens]
      summary: Boot a stopped or failed screen, or resume a paused one
      x-permission: power
      x-hold: allowed
      x-client: start()
      parameters: &write [*idempotency, &run {$ref: '#/components/parameters/Run'}]
      responses: *begun
  /screens/{screen_id}/stop:
    parameters: *screen
    post:
      operationId: stopScreen
      tags: [Screens]
      summary: Shut a screen down and keep its disk
      description: >-
        A guest that makes no progress for 60 seconds is powered off, and the operation's `notice` says so. A paused
        screen loses its memory.
      x-permission: power
      x-hold: refused
      x-repeats: harmless
      x-client: stop()
      parameters: *write
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                force:
                  type: boolean
                  description: Cut the power at once, even while an operation waits for the guest to boot or shut down.
      responses: *begun
  /screens/{screen_id}/restart:
    parameters: *screen
    post:
      operationId: restartScreen
      tags: [Screens]
      summary: Stop a screen and start it again
      x-permission: power
      x-hold: refused
      x-client: restart()
      parameters: *write
      responses: *begun
  /screens/{screen_id}/pause:
    parameters: *screen
    post:
      operationId: pauseScreen
      tags: [Screens]
      summary: Write a screen's memory to disk, and free it
      description: '`start` resumes it, with its windows and commands as they were.'
      x-permission: power
      x-hold: refused
      x-client: pause()
      parameters: *write
      responses: *begun
  /screens/{screen_id}/convert:
    parameters: *screen
    post:
      operationId: convertScreen
      tags: [Screens]
      summary: Make a screen persistent or disposable
      x-permission: power
      x-hold: refused
      x-client: convert(kind)
      parameters: *write
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, additionalProperties: false, required: [kind], properties: {kind: *kind}}
      responses: *begun
  /screens/{screen_id}/restore:
    parameters: *screen
    post:
      operationId: restoreScreen
      tags: [Screens]
      summary: Bring back a deleted persistent screen
      description: It comes back stopped, or paused if it was. If its name has been taken since, it gets a suffix.
      x-permission: power
      x-people-only: true
      x-hold: allowed
      x-needs: records
      parameters: *write
      responses: *begun
  /screens/{screen_id}/purge:
    parameters: *screen
    post:
      operationId: purgeScreen
      tags: [Screens]
      summary: Erase a deleted screen's disk and snapshots now
      description: It can then no longer be restored. Its history stays. This works when the host's disk is full.
      x-permission: power
      x-hold: allowed
      x-needs: records
      x-repeats: harmless
      x-client: purge()
      parameters: *write
      responses: *begun
  /screens/{screen_id}/operations:
    parameters: *screen
    get:
      operationId: listOperations
      tags: [Screens]
      summary: List a screen's operations, newest first
      x-permission: read
      x-hold: allowed
      x-needs: records
      x-client: operations()
      parameters: [*limit, *after]
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/OperationList'}}}
        default: *error
  /operations/{operation_id}:
    parameters: [{name: operation_id, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getOperation
      tags: [Screens]
      summary: Read an operation, or wait for it to change
      description: The wait also ends when `progress` changes, so repeat the call until `done_at` is set.
      x-permission: read
      x-hold: allowed
      x-client: operation(operation_id)
      parameters: [&wait {$ref: '#/components/parameters/Wait'}]
      responses:
        '200':
          description: The operation.
          content: {application/json: {schema: *operation}}
        default: *error

  /templates:
    post:
      operationId: createTemplate
      tags: [Saving]
      summary: Save a screen as a template for new ones
      description: A running screen runs on, and is saved with its memory, as is a paused one.
      x-permission: power
      x-hold: refused
      x-needs: screen
      x-client: create_template(screen_id, name)
      parameters: *write
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [screen_id, name]
              properties:
                screen_id: {type: string}
                name: {type: string, maxLength: 63, pattern: '^[a-z0-9][a-z0-9-]{0,62}$', description: Unique among templates.}
      responses: *begun
    get:
      operationId: listTemplates
      tags: [Saving]
      summary: List templates, newest first
      description: A key that is bound to screens sees only the templates of those.
      x-permission: read
      x-hold: allowed
      x-client: templates()
      parameters: [*limit, *after]
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/TemplateList'}}}
        default: *error
  /templates/{template_id}:
    parameters: [{name: template_id, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getTemplate
      tags: [Saving]
      summary: Read a template
      x-permission: read
      x-hold: allowed
      x-client: template(template_id)
      responses:
        '200':
          description: The template.
          content: {application/json: {schema: &template {$ref: '#/components/schemas/Template'}}}
        default: *error
    delete:
      operationId: deleteTemplate
      tags: [Saving]
      summary: Delete a template
      description: Screens that were made from it carry on, and can still be reset to how they began.
      x-permission: power
      x-hold: allowed
      x-client: delete_template(template_id)
      responses: &gone
        '204': {description: It is gone.}
        default: *error
  /screens/{screen_id}/snapshots:
    parameters: *screen
    post:
      operationId: createSnapshot
      tags: [Saving]
      summary: Save a screen as it is now, to reset to or fork from
      description: A running screen runs on, and is saved with its memory, as is a paused one.
      x-permission: power
      x-hold: refused
      x-client: snapshot()
      parameters: *write
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {name: {type: string, maxLength: 63, description: Any text.}}
      responses: *begun
    get:
      operationId: listSnapshots
      tags: [Saving]
      summary: List a screen's snapshots, newest first
      x-permission: read
      x-hold: allowed
      x-client: snapshots()
      parameters: [*limit, *after]
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/SnapshotList'}}}
        default: *error
  /screens/{screen_id}/snapshots/{snapshot_id}:
    parameters: [*screen_id, {name: snapshot_id, in: path, required: true, schema: {type: string}}]
    delete:
      operationId: deleteSnapshot
      tags: [Saving]
      summary: Delete a snapshot
      description: Other snapshots, and screens that came from this one, are not affected.
      x-permission: power
      x-hold: refused
      x-client: delete_snapshot(snapshot_id)
      parameters: [*run]
      responses: *gone
  /screens/{screen_id}/reset:
    parameters: *screen
    post:
      operationId: resetScreen
      tags: [Saving]
      summary: Put a screen back to a snapshot, or to how it began
      description: What the screen has done since is lost, and its commands with it. All snapshots are kept.
      x-permission: power
      x-hold: refused
      x-client: reset(snapshot_id)
      parameters: *write
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [snapshot_id]
              properties: {snapshot_id: {type: [string, 'null'], description: 'Give a snapshot''s id, or null for how the screen began.'}}
      responses: *begun
  /screens/{screen_id}/fork:
    parameters: *screen
    post:
      operationId: forkScreen
      tags: [Saving]
      summary: Make a new screen that is a copy of this one
      description: >-
        The operation's `screen_id` is the new screen. Without a snapshot, this screen is saved first, in an
        operation of its own, and runs on.
      x-permission: power
      x-hold: refused
      x-client: fork()
      parameters: *write
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/ScreenFork'}}}
      responses: *begun

  /screens/{screen_id}/screenshot:
    parameters: *screen
    get:
      operationId: getScreenshot
      tags: [Looking]
      summary: Take a screenshot, as JSON
      x-permission: read
      x-hold: refused
      x-needs: desktop
      x-history: keys
      x-client: screenshot()
      parameters:
        - &size_option {name: size, in: query, schema: &shot_size {$ref: '#/components/schemas/ShotSize'}}
        - &format_option {name: format, in: query, schema: &format {type: string, enum: [png, webp, jpeg], x-also: jpg, default: png}}
        - &quality_option {name: quality, in: query, schema: &quality {type: integer, minimum: 1, maximum: 100, default: 80}}
        - &bytes_option
          name: max_bytes
          in: query
          schema: &max_bytes
            {type: integer, minimum: 1000, maximum: 40000000, description: 'Lowers quality, then size, to fit.'}
        - &zoom_option {name: region, in: query, description: 'Zooms in on x0,y0,x1,y1.', schema: {type: string}}
        - &units_option {name: screenshot_id, in: query, description: Gives the units of `region`., schema: {type: string}}
        - &upscale_option {name: max_upscale, in: query, schema: &max_upscale {$ref: '#/components/schemas/MaxUpscale'}}
        - &cursor_option {name: cursor, in: query, schema: &cursor {type: boolean, default: true, description: Draws the pointer.}}
        - &settle_option
          name: settle
          in: query
          description: First waits for 300 ms without change, 2 seconds at most.
          schema: {type: boolean, default: false}
        - {name: windows, in: query, description: Adds the window list., schema: {type: boolean, default: false}}
        - name: marks
          in: query
          description: Draws and lists the ids of what can be acted on in the active window.
          schema: {type: boolean, default: false}
        - *run
      responses:
        '200':
          description: The screenshot.
          content: {application/json: {schema: &screenshot {$ref: '#/components/schemas/Screenshot'}}}
        default: *error
  /screens/{screen_id}/screenshot/image:
    parameters: *screen
    get:
      operationId: getScreenshotImage
      tags: [Looking]
      summary: Take a screenshot, as image bytes
      x-permission: read
      x-hold: refused
      x-needs: desktop
      x-history: keys
      x-client: image()
      parameters: [*size_option, *format_option, *quality_option, *bytes_option, *zoom_option, *units_option,
                   *upscale_option, *cursor_option, *settle_option, *run]
      responses: &image
        '200':
          description: The image.
          headers:
            Kubi-Screenshot-Id: {required: true, schema: &shot_id {type: string, pattern: '^shot_[0-9a-z]{20}$'}}
            Kubi-Image-Size: &size_header {required: true, schema: {type: string, pattern: '^[0-9]+x[0-9]+$'}}
            Kubi-Screen-Size: *size_header
            Kubi-Input-Seq: {required: true, schema: {type: string, pattern: '^[0-9]+$'}}
          content: {image/png: {}, image/webp: {}, image/jpeg: {}}
        default: *error
  /screens/{screen_id}/accessibility:
    parameters: *screen
    get:
      operationId: getAccessibilityTree
      tags: [Looking]
      summary: Read a window as text
      x-permission: read
      x-hold: refused
      x-needs: desktop
      x-history: keys
      x-client: tree()
      parameters:
        - {name: window, in: query, description: 'A window''s id, or `all`. By default, the active one.', schema: {type: string}}
        - {name: region, in: query, description: 'Keeps what is within x0,y0,x1,y1.', schema: {type: string}}
        - {name: screenshot_id, in: query, description: Gives the units. It must not be stale., schema: *shot_id}
        - name: query
          in: query
          schema: &tree_query {type: string, maxLength: 200, description: 'Keeps rows with this text, in any case. `a|b` is either.'}
        - {name: max_elements, in: query, schema: &max_elements {type: integer, minimum: 1, maximum: 4000, default: 250}}
        - {name: budget_ms, in: query, schema: &tree_budget {type: integer, minimum: 100, maximum: 25000, default: 10000}}
        - {name: format, in: query, schema: &tree_format {type: string, enum: [both, text, elements], default: both}}
        - *run
      responses:
        '200':
          description: The tree. Its ids hold until the next input.
          content: {application/json: {schema: &tree {$ref: '#/components/schemas/Tree'}}}
        default: *error
  /screens/{screen_id}/apps:
    parameters: *screen
    get:
      operationId: listApps
      tags: [Looking]
      summary: List the applications that `launch` can start
      x-permission: read
      x-hold: refused
      x-needs: desktop
      x-history: keys
      x-client: apps()
      parameters: [*run]
      responses:
        '200':
          description: All of them.
          content: {application/json: {schema: {$ref: '#/components/schemas/AppList'}}}
        default: *error

  /screens/{screen_id}/actions:
    parameters: *screen
    post:
      operationId: runActions
      tags: [Acting]
      summary: Run up to 20 actions in order
      description: The batch is checked whole before anything runs, and stops at its first failure.
      x-permission: control
      x-hold: refused
      x-needs: input
      x-history: keys
      x-body-limit: &large_body {kib: 4096, values: 20000}
      x-client: act(actions)
      parameters: *write
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [actions]
              properties:
                actions: {type: array, minItems: 1, maxItems: 20, items: {$ref: '#/components/schemas/Action'}}
                gap_ms: {type: integer, minimum: 0, maximum: 5000, default: 100, description: The pause between actions.}
                tree: {type: string, enum: [none, after], default: none, description: Attaches the active window's tree.}
                tree_options:
                  type: object
                  additionalProperties: false
                  properties: {query: *tree_query, max_elements: *max_elements, budget_ms: *tree_budget, format: *tree_format}
                expect: {$ref: '#/components/schemas/Expect'}
                <<: &step
                  space: &space {$ref: '#/components/schemas/Space'}
                  screenshot_id:
                    <<: *shot_id
                    description: The screenshot that the call was planned on. After any later input, nothing runs.
                  screenshot:
                    type: string
                    enum: [none, after, if_changed]
                    default: none
                    description: Attaches the settled desktop to the reply.
                  screenshot_options: {$ref: '#/components/schemas/ScreenshotOptions'}
      responses: &acted
        '200':
          description: At least one action ran.
          content: {application/json: {schema: {$ref: '#/components/schemas/ActionsReply'}}}
        default: *error
  /screens/{screen_id}/click:
    parameters: *screen
    post:
      operationId: click
      tags: [Acting]
      summary: Click at a point, or where the pointer is
      x-permission: control
      x-hold: refused
      x-needs: input
      x-history: keys
      x-body-limit: *large_body
      x-client: click(x?, y?)
      parameters: *write
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                <<:
                  - &click
                    x: &coordinate {type: integer, minimum: 0, x-coordinate: true, description: In the call's space.}
                    'y': *coordinate
                    element: &element {type: string, pattern: '^e[0-9]{1,5}$', description: An id from the tree or from marks.}
                    guard: &guard
                      type: boolean
                      default: false
                      description: Refuses if the pixels round the target have changed since `screenshot_id`.
                    button: &button {type: string, enum: [left, right, middle, back, forward], default: left}
                    count: {type: integer, minimum: 1, maximum: 3, default: 1}
                    modifiers: &modifiers {type: array, maxItems: 4, items: {type: string, enum: [shift, ctrl, alt, super]}}
                  - *step
      responses: *acted
  /screens/{screen_id}/type:
    parameters: *screen
    post:
      operationId: typeText
      tags: [Acting]
      summary: Type any Unicode text
      x-permission: control
      x-hold: refused
      x-needs: input
      x-history: keys
      x-body-limit: *large_body
      x-client: [type(text), type_secret(secret)]
      parameters: *write
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                <<:
                  - &type
                    secret: {type: string, maxLength: 64, description: 'The name of a secret, in place of `text`.'}
                    text: {type: string, minLength: 1, maxLength: 100000, description: 'Up to 5,000 characters as keys.'}
                    enter: {type: boolean, default: false, description: Presses Enter afterwards.}
                    delay_ms: {type: integer, minimum: 0, maximum: 100, default: 0, description: A pause after each key.}
                    via: {type: string, enum: [keys, paste], default: keys, description: A paste replaces the clipboard.}
                  - *step
      responses: *acted
  /screens/{screen_id}/press:
    parameters: *screen
    post:
      operationId: pressKey
      tags: [Acting]
      summary: Press a key or a chord
      x-permission: control
      x-hold: refused
      x-needs: input
      x-history: keys
      x-body-limit: *large_body
      x-client: press(keys)
      parameters: *write
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [keys]
              properties:
                <<:
                  - &press
                    keys: &keys {type: string, maxLength: 100, description: 'Such as `enter` or `ctrl+s`, in any case.'}
                    repeat: {type: integer, minimum: 1, maximum: 100, default: 1}
                    hold_ms: {type: integer, minimum: 0, maximum: 20000, default: 0}
                  - *step
      responses: *acted
  /screens/{screen_id}/scroll:
    parameters: *screen
    post:
      operationId: scroll
      tags: [Acting]
      summary: Turn the wheel
      x-permission: control
      x-hold: refused
      x-needs: input
      x-history: keys
      x-body-limit: *large_body
      x-client: scroll()
      parameters: *write
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                <<:
                  - &scroll
                    x: *coordinate
                    'y': *coordinate
                    element: *element
                    guard: *guard
                    dx: {type: integer, minimum: -10000, maximum: 10000, default: 0, description: Positive is right.}
                    dy: {type: integer, minimum: -10000, maximum: 10000, default: 0, description: Positive is down.}
                    unit: {type: string, enum: [notch, px], default: notch, description: 100 px make a notch.}
                    modifiers: *modifiers
                  - *step
      responses: *acted
  /screens/{screen_id}/drag:
    parameters: *screen
    post:
      operationId: drag
      tags: [Acting]
      summary: Drag along a path
      x-permission: control
      x-hold: refused
      x-needs: input
      x-history: keys
      x-body-limit: *large_body
      x-client: drag(path)
      parameters: *write
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [path]
              properties:
                <<:
                  - &drag
                    path: {type: array, minItems: 2, maxItems: 100, items: &point {$ref: '#/components/schemas/Point'}}
                    guard: *guard
                    button: *button
                    modifiers: *modifiers
                  - *step
      responses: *acted
  /screens/{screen_id}/move:
    parameters: *screen
    post:
      operationId: movePointer
      tags: [Acting]
      summary: Move the pointer
      x-permission: control
      x-hold: refused
      x-needs: input
      x-history: keys
      x-body-limit: *large_body
      x-client: move(x?, y?)
      parameters: *write
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                <<:
                  - &move
                    element: *element
                    guard: *guard
                    x: *coordinate
                    'y': *coordinate
                    dwell_ms: {type: integer, minimum: 0, maximum: 5000, default: 0, description: A rest on arrival.}
                  - *step
      responses: *acted
  /screens/{screen_id}/page:
    parameters: *screen
    post:
      operationId: runPage
      tags: [Acting]
      summary: Read or drive the browser's current tab
      x-permission: control
      x-hold: refused
      x-needs: input
      x-history: keys
      x-body-limit: *large_body
      x-client: page(op)
      parameters: *write
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/PageRequest'}}}
      responses:
        '200':
          description: The page afterwards.
          content: {application/json: {schema: {$ref: '#/components/schemas/PageReply'}}}
        default: *error
  /screens/{screen_id}/browser:
    parameters: *screen
    post:
      operationId: startBrowser
      tags: [Network]
      summary: Start the browser if need be, and get a DevTools URL for Playwright or Puppeteer
      description: The call counts as input. A browser that runs without its debugging port is restarted.
      x-permission: control
      x-hold: refused
      x-needs: input
      x-client: browser()
      parameters: [*run]
      responses:
        '200':
          description: The browser is ready.
          content: {application/json: {schema: {$ref: '#/components/schemas/BrowserLink'}}}
        default: *error
    get:
      operationId: openDevTools
      tags: [Network]
      summary: Open the browser's DevTools WebSocket
      description: This is the `cdp_url`. It acts for the caller who asked for it, and is refused and closed as that caller's calls are.
      x-hold: allowed
      x-no-client: It is a WebSocket for Playwright and Puppeteer.
      security: []
      parameters: [{name: ticket, in: query, required: true, schema: {type: string}}]
      responses:
        '101': {description: The WebSocket is open.}
        default: *error
  /screens/{screen_id}/tools/anthropic:
    parameters: *screen
    post:
      operationId: runAnthropicTool
      tags: [Models]
      summary: Run Claude's computer-use call
      description: >-
        One `tool_use` block, of any dated `computer` tool or of the toolset. The reply is its `tool_result`.
      x-permission: control
      x-hold: refused
      x-needs: input
      x-history: keys
      x-body-limit: *large_body
      x-no-client: The clients send a whole turn, with runTurn.
      parameters: &tool_options
        - {name: size, in: query, description: 'Of the screenshots, and so of the model''s points.', schema: *shot_size}
        - {name: format, in: query, schema: *format}
        - {name: quality, in: query, schema: *quality}
        - *bytes_option
        - {name: cursor, in: query, schema: *cursor}
        - {name: screenshot_id, in: query, description: 'After any input since that screenshot, nothing runs.', schema: *shot_id}
        - name: confirmed
          in: query
          description: A person has agreed to what the vendor's safety check asks about. Without it, such a call is refused.
          schema: {type: boolean, default: false}
        - *idempotency
        - *run
      requestBody: &tool_call {required: true, content: {application/json: {schema: {type: object}}}}
      responses: &tool_result
        '200':
          description: The block to append to the conversation.
          headers: {Kubi-Screenshot-Id: {schema: *shot_id}}
          content:
            application/json:
              schema: &vendor_result
                type: object
                x-unmasked-members: [type, id, call_id, tool_use_id, code, data, image_url, media_type, mime_type, mimeType]
        default: *error
  /screens/{screen_id}/tools/openai:
    parameters: *screen
    post:
      operationId: runOpenAiTool
      tags: [Models]
      summary: Run an OpenAI model's computer-use call
      description: >-
        One `computer_call` item. The reply is its `computer_call_output`. That cannot tell of a failure, so a call
        that the model got wrong gets an error, with the item beside it as `result`.
      x-permission: control
      x-hold: refused
      x-needs: input
      x-history: keys
      x-body-limit: *large_body
      x-no-client: The clients send a whole turn, with runTurn.
      parameters: *tool_options
      requestBody: *tool_call
      responses: *tool_result
  /screens/{screen_id}/tools/gemini:
    parameters: *screen
    post:
      operationId: runGeminiTool
      tags: [Models]
      summary: Run Gemini's computer-use call
      description: >-
        One function call, the part that holds it, or a step of the Interactions API. The reply is the matching result.
      x-permission: control
      x-hold: refused
      x-needs: input
      x-history: keys
      x-body-limit: *large_body
      x-no-client: The clients send a whole turn, with runTurn.
      parameters: *tool_options
      requestBody: *tool_call
      responses: *tool_result
  /screens/{screen_id}/turn:
    parameters: *screen
    post:
      operationId: runTurn
      tags: [Models]
      summary: Run the computer-use calls of a model's whole turn
      description: >-
        Each call runs as it would on its vendor's route, which checks the screen's control. Other items are ignored. While the
        reply's `next` is not null, send the same items again with it. An error has `results` and `next` beside it.
      x-permission: control
      x-hold: allowed
      x-history: keys
      x-repeats: run_again
      x-relays: true
      x-body-limit: {kib: 4096, values: 100000}
      x-client-by-hand: tools
      parameters:
        - *size_option
        - *format_option
        - *quality_option
        - *cursor_option
        - name: confirmed
          in: query
          description: A person has agreed to the safety check of the first call that this request runs.
          schema: {type: boolean, default: false}
        - *idempotency
        - *run
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [vendor, items]
              properties:
                vendor: &vendor {type: string, enum: [anthropic, openai, gemini]}
                items: {type: array, maxItems: 1000, items: {type: object}, description: As the model's API gave them.}
                next: &turn_position
                  type: [object, 'null']
                  additionalProperties: false
                  required: [index, key, failures]
                  description: Where to go on, from an earlier reply.
                  properties:
                    index: {type: integer, minimum: 0, maximum: 1000, description: The item that is next.}
                    key: {type: string, description: Keeps each call from running twice.}
                    failures: {type: array, maxItems: 1000, items: {type: string, maxLength: 2000}}
      responses:
        '200':
          description: The calls that this request has answered.
          content:
            application/json:
              schema:
                type: object
                required: [results, next]
                properties:
                  results: &turn_results {type: array, items: {type: object}, description: What to add to the conversation.}
                  next: *turn_position
        default: *error
  /mcp:
    post:
      operationId: callMcp
      tags: [Models]
      summary: Send an MCP message
      description: >-
        Streamable HTTP, also at `/mcp`. Each tool makes the REST call that it stands for, which checks the key's
        permission and the screen's control.
      x-hold: allowed
      x-body-limit: *large_body
      x-also-at: /mcp
      x-no-client: MCP has its own clients.
      requestBody: {required: true, content: {application/json: {}}}
      responses:
        '200': {description: The JSON-RPC answer., content: {application/json: {}}}
        '202': {description: A notification has no answer.}
        '400': {description: A JSON-RPC error., content: {application/json: {}}}
        '404': {description: A JSON-RPC error., content: {application/json: {}}}
        default: *error
    get:
      operationId: openMcpStream
      tags: [Models]
      summary: Answers 405, since there is no event stream
      x-hold: allowed
      x-also-at: /mcp
      x-no-client: It only answers 405.
      responses: {default: *error}
    delete:
      operationId: endMcpSession
      tags: [Models]
      summary: Answers 405, since there are no sessions
      x-hold: allowed
      x-also-at: /mcp
      x-no-client: It only answers 405.
      responses: {default: *error}
  /screens/{screen_id}/clipboard:
    parameters: *screen
    get:
      operationId: getClipboard
      tags: [Acting]
      summary: Read the clipboard's text
      x-permission: control
      x-hold: refused
      x-needs: desktop
      x-history: keys
      x-client: clipboard()
      parameters: [*run]
      responses: &clipboard
        '200':
          description: What the clipboard holds.
          content: {application/json: {schema: {$ref: '#/components/schemas/Clipboard'}}}
        default: *error
    put:
      operationId: setClipboard
      tags: [Acting]
      summary: Put text on the clipboard
      x-permission: control
      x-hold: refused
      x-needs: input
      x-history: keys
      x-body-limit: *large_body
      x-client: set_clipboard(text)
      parameters: [*run]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [text]
              properties: {text: {type: string, maxLength: 100000, description: Empty text clears it.}}
      responses: *clipboard

  /screens/{screen_id}/exec:
    parameters: *screen
    post:
      operationId: startExec
      tags: [Commands]
      summary: Run a command
      description: It runs on if the caller leaves or the server restarts.
      x-permission: exec
      x-hold: refused
      x-needs: desktop
      x-body-limit: *large_body
      x-client: start_exec()
      parameters: *write
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ExecCreate'}}}
      responses:
        '200':
          description: It ended within `wait_s`.
          content: &exec {application/json: {schema: {$ref: '#/components/schemas/Exec'}}}
        '202': {description: It is still running., content: *exec}
        default: *error
    get:
      operationId: listExecs
      tags: [Commands]
      summary: List the commands that are running, newest first
      description: The list is whole, and leaves their output out.
      x-permission: exec
      x-hold: allowed
      x-needs: records
      x-client: execs()
      responses:
        '200':
          description: The commands.
          content: {application/json: {schema: {$ref: '#/components/schemas/ExecList'}}}
        default: *error
  /screens/{screen_id}/exec/{exec_id}:
    parameters: &screen_exec [*screen_id, {name: exec_id, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getExec
      tags: [Commands]
      summary: Follow a command
      x-permission: exec
      x-hold: allowed
      x-needs: records
      x-client: get_exec(exec_id)
      parameters:
        - *wait
        - {name: until, in: query, description: What ends the wait., schema: {type: string, enum: [exit, output], default: exit}}
        - {name: stdout_from, in: query, schema: &offset {type: integer, minimum: 0, default: 0, description: A byte offset.}}
        - {name: stderr_from, in: query, schema: *offset}
        - name: max_bytes
          in: query
          schema: &output_bytes {type: integer, minimum: 1, maximum: 1048576, default: 65536, description: For each stream.}
        - {name: tail, in: query, schema: &tail {type: boolean, default: false, description: Gives the last bytes.}}
        - name: encoding
          in: query
          schema: &stream_encoding
            type: string
            enum: [utf8, base64]
            default: utf8
            description: Of `stdin`, `stdout` and `stderr`. With `base64`, any bytes pass unchanged.
      responses: &one_exec
        '200': {description: The command., content: *exec}
        default: *error
  /screens/{screen_id}/exec/{exec_id}/kill:
    parameters: *screen_exec
    post:
      operationId: killExec
      tags: [Commands]
      summary: Signal a command's process group
      description: TERM becomes KILL after 10 seconds.
      x-permission: exec
      x-hold: refused
      x-needs: desktop
      x-repeats: harmless
      x-client: kill_exec(exec_id)
      parameters: *write
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {signal: {type: string, enum: [TERM, INT, KILL], default: TERM}}
      responses: *one_exec
  /screens/{screen_id}/exec/{exec_id}/stdin:
    parameters: *screen_exec
    post:
      operationId: writeStdin
      tags: [Commands]
      summary: Send input to a command that has `tty` or `stdin_open`
      description: It answers once the command's input has taken all of `data`. Otherwise the error has `details.written_bytes`.
      x-permission: exec
      x-hold: refused
      x-needs: desktop
      x-history: keys
      x-body-limit: *large_body
      x-client: write_stdin(exec_id)
      parameters: *write
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                data: &stdin_text {type: string, maxLength: 4194304, description: 'Up to 65,536 characters, or up to 2 MiB as base64.'}
                encoding: *stream_encoding
                close: {type: boolean, default: false, description: 'Ends the input after `data`. On a terminal, it types Ctrl+D.'}
      responses:
        '200':
          description: The input is in.
          content: {application/json: {schema: {$ref: '#/components/schemas/StdinWritten'}}}
        default: *error
  /screens/{screen_id}/exec/{exec_id}/stream:
    parameters: *screen_exec
    get:
      operationId: streamExec
      tags: [Commands]
      summary: Attach to a command, as a WebSocket with input, output and resizing
      description: While someone else has control, the output goes on and input is refused.
      x-permission: exec
      x-hold: allowed
      x-needs: records
      x-history: always
      x-no-client: It is a WebSocket for `screenhost shell` and the dashboard.
      parameters:
        - {name: stdout_from, in: query, schema: *offset}
        - {name: stderr_from, in: query, schema: *offset}
        - *run
      responses:
        '101': {description: The WebSocket is open.}
        default: *error

  /screens/{screen_id}/ports:
    parameters: *screen
    get:
      operationId: listPorts
      tags: [Network]
      summary: List the open ports, by number
      description: The list is whole.
      x-permission: network
      x-hold: allowed
      x-client: ports()
      responses:
        '200':
          description: The ports.
          content: {application/json: {schema: {$ref: '#/components/schemas/PortList'}}}
        default: *error
  /screens/{screen_id}/ports/{port}:
    parameters: &screen_port [*screen_id, {name: port, in: path, required: true, schema: &port_number {type: integer, minimum: 1, maximum: 65535}}]
    put:
      operationId: openPort
      tags: [Network]
      summary: Give a service in the guest a URL for HTTP and WebSocket
      description: >-
        The URL and token outlast a stop and a start. They end with the screen, or with the key or person that opened the port.
        A port that is open with the other `access` is refused.
      x-permission: network
      x-hold: refused
      x-client: open_port(port)
      parameters: [*run]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                access: &port_access
                  type: string
                  enum: [token, link]
                  default: token
                  description: With `token`, each request needs the header `Kubi-Port-Token`. With `link`, the URL alone is enough.
      responses:
        '201':
          description: The port is open.
          content: &one_port {application/json: {schema: {$ref: '#/components/schemas/Port'}}}
        '200': {description: It was open already., content: *one_port}
        default: *error
    get:
      operationId: getPort
      tags: [Network]
      summary: Read an open port
      x-permission: network
      x-hold: allowed
      x-client: port(port)
      responses:
        '200': {description: The port., content: *one_port}
        default: *error
    delete:
      operationId: closePort
      tags: [Network]
      summary: Close a port, and end its connections
      x-permission: network
      x-hold: allowed
      x-client: close_port(port)
      parameters: [*run]
      responses: *gone
  /screens/{screen_id}/tunnel/{port}:
    parameters: *screen_port
    get:
      operationId: openTunnel
      tags: [Network]
      summary: Open a WebSocket that carries one TCP connection to a port of the guest
      description: Messages carry the bytes. An empty message ends the sender's direction.
      x-permission: network
      x-hold: refused
      x-needs: desktop
      x-history: always
      x-client-by-hand: forward
      parameters:
        - name: half_close
          in: query
          description: When the guest ends its direction, the server sends an empty message instead of closing the WebSocket.
          schema: {type: boolean, default: false}
        - *run
      responses:
        '101': {description: The WebSocket is open.}
        default: *error

  /screens/{screen_id}/files:
    parameters: *screen
    put:
      operationId: writeFile
      tags: [Files]
      summary: Upload a file
      description: It appears whole or not at all. Parent folders are created.
      x-permission: exec
      x-hold: refused
      x-needs: desktop
      x-client-by-hand: write_file
      parameters:
        - &path {name: path, in: query, required: true, description: 'Absolute, or from the home folder.', schema: &guest_path {type: string, maxLength: 4096}}
        - {name: mode, in: query, description: Octal. By default 0644 or that of the file replaced., schema: {type: string}}
        - *run
      requestBody: {content: {application/octet-stream: {}}}
      responses:
        '200':
          description: It is in place.
          content: {application/json: {schema: {$ref: '#/components/schemas/FileWritten'}}}
        default: *error
    get:
      operationId: readFile
      tags: [Files]
      summary: Download a file
      x-permission: exec
      x-hold: refused
      x-needs: desktop
      x-history: always
      x-client-by-hand: read_file
      parameters: [*path, {name: Range, in: header, description: One range of bytes., schema: {type: string}}, *run]
      responses:
        '200':
          description: The whole file.
          headers:
            Kubi-File-Sha256: {description: For files up to 64 MiB., schema: &sha256 {type: string, pattern: '^[0-9a-f]{64}$'}}
          content: {application/octet-stream: {}}
        '206':
          description: The range.
          headers: {Content-Range: {required: true, schema: {type: string}}}
          content: {application/octet-stream: {}}
        default: *error
    delete:
      operationId: deleteFile
      tags: [Files]
      summary: Delete a file, a link or a folder
      x-permission: exec
      x-hold: refused
      x-needs: desktop
      x-client: delete_file(path)
      parameters:
        - *path
        - {name: recursive, in: query, description: Also deletes a folder that is not empty., schema: {type: boolean, default: false}}
        - *idempotency
        - *run
      responses: *gone
  /screens/{screen_id}/files/move:
    parameters: *screen
    post:
      operationId: moveFile
      tags: [Files]
      summary: Move or rename a file, a link or a folder
      description: '`to` is the new path itself. Its parent folders are created.'
      x-permission: exec
      x-hold: refused
      x-needs: desktop
      x-client: move_file(from, to)
      parameters: *write
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [from, to]
              properties:
                from: *guest_path
                to: *guest_path
                overwrite: {type: boolean, default: false, description: Replaces a file or link at `to`.}
      responses: &file_info
        '200':
          description: What is at the path.
          content: {application/json: {schema: {$ref: '#/components/schemas/FileInfo'}}}
        default: *error
  /screens/{screen_id}/stat:
    parameters: *screen
    get:
      operationId: statFile
      tags: [Files]
      summary: Describe a file or a folder
      description: A link is followed, unless it leads nowhere.
      x-permission: exec
      x-hold: refused
      x-needs: desktop
      x-history: always
      x-client: stat(path)
      parameters: [*path, *run]
      responses: *file_info
  /screens/{screen_id}/archive:
    parameters: *screen
    put:
      operationId: writeArchive
      tags: [Files]
      summary: Unpack a tar stream into a folder
      description: >-
        The stream may be compressed with gzip. The folder is created, or else added to. Nothing appears until the whole
        stream has arrived.
      x-permission: exec
      x-hold: refused
      x-needs: desktop
      x-client-by-hand: upload_dir
      parameters: [*path, *run]
      requestBody: {content: {application/x-tar: {}}}
      responses:
        '200':
          description: It is in place.
          content: {application/json: {schema: {$ref: '#/components/schemas/ArchiveWritten'}}}
        default: *error
    get:
      operationId: readArchive
      tags: [Files]
      summary: Download a folder's contents as a tar stream
      description: Names are relative to the folder. After a failure midway, the server cuts the connection before the last chunk.
      x-permission: exec
      x-hold: refused
      x-needs: desktop
      x-history: always
      x-client-by-hand: download_dir
      parameters: [*path, *run]
      responses:
        '200':
          description: The stream.
          headers:
            Screenhost-Archive-Entries: {required: true, description: 'How many files, folders and links there were at the start.', schema: {type: string}}
            Screenhost-Archive-Bytes: {required: true, description: The size of those files together., schema: {type: string}}
            Screenhost-Archive-Mode: {required: true, description: 'The mode of the folder itself, in octal.', schema: {type: string}}
          content: {application/x-tar: {}}
        default: *error
  /screens/{screen_id}/dir:
    parameters: *screen
    post:
      operationId: makeDir
      tags: [Files]
      summary: Make a folder and its parents, unless it exists
      x-permission: exec
      x-hold: refused
      x-needs: desktop
      x-repeats: harmless
      x-client: make_dir(path)
      parameters: *write
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, additionalProperties: false, required: [path], properties: {path: *guest_path}}
      responses: *file_info
    get:
      operationId: listFiles
      tags: [Files]
      summary: List a folder, folders first
      x-permission: exec
      x-hold: refused
      x-needs: desktop
      x-history: always
      x-client: list_files(path?)
      parameters:
        - {name: path, in: query, description: By default the home folder., schema: *guest_path}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 1000}}
        - {name: after, in: query, description: The `next` of the page before., schema: {type: string, maxLength: 2200}}
        - *run
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/FileList'}}}
        default: *error

  /screens/{screen_id}/viewer:
    parameters: *screen
    post:
      operationId: createViewer
      tags: [People]
      summary: Make a link to the live view
      description: It opens once, within 60 seconds, and its view ends after 60 minutes.
      x-permission: read
      x-hold: allowed
      x-needs: desktop
      x-history: keys
      x-client: view_link()
      parameters: [*run]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                mode: &view_mode
                  type: string
                  enum: [view, interactive]
                  default: view
                  description: '`interactive` is for people. It carries input while its maker has control.'
      responses:
        '201':
          description: The link.
          content: {application/json: {schema: {$ref: '#/components/schemas/ViewLink'}}}
        default: *error
    get:
      operationId: openViewer
      tags: [People]
      summary: Open the live view, as RFB 3.8 in a WebSocket
      description: Offer the subprotocols `kubi.v1` and the link's ticket. A bad, used or late ticket gets 401.
      x-hold: allowed
      x-no-client: It is a WebSocket for the viewer page.
      security: []
      responses:
        '101': {description: The WebSocket is open.}
        default: *error
  /screens/{screen_id}/viewer/check:
    parameters: *screen
    post:
      operationId: checkViewer
      tags: [People]
      summary: Ask whether a link would open, without using it up
      x-hold: allowed
      x-no-client: It takes a link's ticket, not a key.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, additionalProperties: false, required: [ticket], properties: {ticket: {type: string}}}
      responses:
        '200':
          description: It would. Otherwise the reply is the error that opening it would get.
          content: {application/json: {schema: {$ref: '#/components/schemas/ViewLinkCheck'}}}
        default: *error
  /screens/{screen_id}/control:
    parameters: *screen
    get:
      operationId: getControl
      tags: [People]
      summary: See who has control, or wait until that changes
      x-permission: read
      x-hold: allowed
      x-client: control()
      parameters:
        - *wait
        - name: held
          in: query
          description: What you last saw. The wait ends as soon as `held` differs from it, so no change is missed.
          schema: {type: boolean}
      responses: &control
        '200':
          description: The screen's control.
          content: {application/json: {schema: {$ref: '#/components/schemas/Control'}}}
        default: *error
    post:
      operationId: takeControl
      tags: [People]
      summary: Take control
      description: Once this has answered, no key can see or change the desktop. A repeat restarts the timer.
      x-permission: control
      x-people-only: true
      x-hold: refused
      x-history: keys
      responses: *control
    delete:
      operationId: releaseControl
      tags: [People]
      summary: Hand control back
      x-permission: control
      x-people-only: true
      x-hold: refused
      x-history: keys
      responses: *control

  /screens/{screen_id}/handover:
    parameters: *screen
    get:
      operationId: getHandover
      tags: [People]
      summary: Wait until a person has taken control and has gone again
      description: Repeat it, with the reply's `cursor`, while `status` is `not_taken` or `held`. It misses no hold, however short.
      x-permission: read
      x-hold: allowed
      x-client: handover()
      parameters:
        - *wait
        - name: cursor
          in: query
          description: From an earlier reply. Without it, a hold counts if it ends after your last call in the screen's history.
          schema: {type: string}
      responses:
        '200':
          description: What has happened so far.
          content: {application/json: {schema: {$ref: '#/components/schemas/Handover'}}}
        default: *error

  /screens/{screen_id}/history:
    parameters: *screen
    get:
      operationId: listHistory
      tags: [History]
      summary: List calls and events, newest first
      x-permission: read
      x-hold: allowed
      x-needs: records
      x-client: history()
      parameters:
        - *limit
        - *after
        - {name: since, in: query, description: 'A row''s id. Gives newer rows, oldest first.', schema: {type: string}}
        - *wait
        - {name: run, in: query, schema: {type: string, maxLength: 100}}
        - {name: actor, in: query, description: '`app` is Kubi''s, and matches no row.', schema: {type: string, enum: [api_key, person, system, app]}}
        - {name: errors_only, in: query, schema: {type: boolean, default: false}}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/HistoryList'}}}
        default: *error
  /screens/{screen_id}/screenshots/{screenshot_id}:
    parameters: [*screen_id, {name: screenshot_id, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getSavedScreenshot
      tags: [History]
      summary: Get an earlier screenshot, exactly as it was sent
      x-permission: read
      x-hold: allowed
      x-needs: records
      x-client: saved_image(screenshot_id)
      responses: *image

  /hosts:
    get:
      operationId: listHosts
      tags: [Operators]
      summary: List the hosts, with their health and load
      description: A server that is in no fleet lists itself. A key that is bound to screens is refused.
      x-permission: read
      x-hold: allowed
      x-client: hosts()
      responses:
        '200':
          description: All of them, by name.
          content: {application/json: {schema: {$ref: '#/components/schemas/HostList'}}}
        default: *error
  /fleet/changes:
    post:
      operationId: takeFleetChanges
      tags: [Operators]
      summary: Between a fleet's hosts only
      description: While etcd has no quorum, a host tells the others of new and revoked credentials in this way.
      x-hold: allowed
      x-body-limit: {kib: 4096, values: 10}
      x-no-client: Only a fleet's hosts call it.
      security: []
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [sealed], properties: {sealed: {type: string, maxLength: 4194304}}}}}
      responses:
        '204': {description: Taken.}
        default: *error
  /health:
    get:
      operationId: getHealth
      tags: [Operators]
      summary: See that the server answers
      description: Also at `/healthz`.
      x-hold: allowed
      x-also-at: /healthz
      x-client: health()
      security: []
      responses: &well
        '200':
          description: It does.
          content: {application/json: {schema: {type: object, required: [status], properties: {status: {const: ok}}}}}
        default: *error
  /ready:
    get:
      operationId: getReady
      tags: [Operators]
      summary: See that the server has all it needs to start screens
      description: Also at `/readyz`. Otherwise 503 names what is missing.
      x-hold: allowed
      x-also-at: /readyz
      x-client: ready()
      security: []
      responses: *well
  /metrics:
    get:
      operationId: getMetrics
      tags: [Operators]
      summary: Get metrics for Prometheus
      description: Also at `/metrics`, without `/v1`. The key must not be bound to screens.
      x-permission: read
      x-hold: allowed
      x-also-at: /metrics
      x-client: metrics()
      responses:
        '200':
          description: The metrics.
          content: {text/plain; version=0.0.4: {}}
        default: *error

  /session:
    post:
      operationId: signIn
      tags: [Account]
      summary: Sign a person in
      description: Later requests with the cookie that change anything need the server's own `Origin`.
      x-hold: allowed
      x-signs-in: true
      x-no-client: It takes a person's password, not a key.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [name, password]
              properties: {name: {type: string, maxLength: 100}, password: {type: string, maxLength: 1024}}
      responses:
        '200':
          description: Signed in.
          headers: &cookie {Set-Cookie: {required: true, schema: {type: string}}}
          content: {application/json: {schema: {$ref: '#/components/schemas/Session'}}}
        default: *error
    delete:
      operationId: signOut
      tags: [Account]
      summary: Sign out, and close the session's views
      x-people-only: true
      x-hold: allowed
      responses:
        '204': {description: Signed out., headers: *cookie}
        default: *error
  /secrets:
    get:
      operationId: listSecrets
      tags: [Secrets]
      summary: List the secrets, without their values
      x-permission: read
      x-hold: allowed
      x-client: secrets()
      responses:
        '200':
          description: All of them.
          content: {application/json: {schema: {$ref: '#/components/schemas/SecretList'}}}
        default: *error
  /secrets/{name}:
    parameters: [{name: name, in: path, required: true, schema: &secret_name {type: string, pattern: '^[A-Za-z_][A-Za-z0-9_]{0,63}$'}}]
    put:
      operationId: setSecret
      tags: [Secrets]
      summary: Set or replace a secret
      description: The name of a variable that commands depend on, such as `PATH` or `USERNAME`, is refused.
      x-people-only: true
      x-hold: allowed
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [value, screen_ids]
              properties:
                value: {type: string, minLength: 1, maxLength: 4000, description: '4 to 4,000 bytes.'}
                screen_ids: &secret_screens
                  {type: [array, 'null'], minItems: 1, maxItems: 1000, items: {type: string}, description: 'Give a list of screens, or null for all of them.'}
      responses:
        '200':
          description: The secret.
          content: {application/json: {schema: &secret {$ref: '#/components/schemas/Secret'}}}
        default: *error
    delete:
      operationId: deleteSecret
      tags: [Secrets]
      summary: Delete a secret
      x-people-only: true
      x-hold: allowed
      responses:
        '204': {description: Deleted.}
        default: *error
  /keys:
    post:
      operationId: createKey
      tags: [Account]
      summary: Make an API key
      x-people-only: true
      x-hold: allowed
      parameters: [*idempotency]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/KeyCreate'}}}
      responses:
        '201':
          description: The key. No other reply has its `secret`.
          content: &one_key {application/json: {schema: {$ref: '#/components/schemas/Key'}}}
        default: *error
    get:
      operationId: listKeys
      tags: [Account]
      summary: List API keys, newest first
      x-people-only: true
      x-hold: allowed
      parameters: [*limit, *after]
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/KeyList'}}}
        default: *error
  /keys/{key_id}:
    parameters: [{name: key_id, in: path, required: true, schema: {type: string}}]
    delete:
      operationId: revokeKey
      tags: [Account]
      summary: Revoke an API key, and close the views that it made
      x-people-only: true
      x-hold: allowed
      responses:
        '200': {description: The key., content: *one_key}
        default: *error
  /me:
    get:
      operationId: getMe
      tags: [Account]
      summary: Describe the caller and the server's limits
      x-hold: allowed
      x-client: me()
      responses:
        '200':
          description: The caller.
          content: {application/json: {schema: {$ref: '#/components/schemas/Me'}}}
        default: *error
  /openapi.json:
    get:
      operationId: getOpenApi
      tags: [Account]
      summary: Get this file
      x-hold: allowed
      x-no-client: The clients are made from it.
      security: []
      responses:
        '200':
          description: This file.
          content: {application/json: {schema: {type: object}}}
        default: *error

components:
  securitySchemes:
    key: {type: http, scheme: bearer}
    session: {type: apiKey, in: cookie, name: screenhost_session}
  parameters:
    ScreenId: {name: screen_id, in: path, required: true, schema: &scr_id {type: string, pattern: '^scr_[0-9a-z]{20}$'}}
    Limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 20}}
    After: {name: after, in: query, description: The `next` of the page before., schema: {type: string}}
    Wait:
      name: wait_s
      in: query
      description: Waits up to this long for news.
      schema: {type: integer, minimum: 0, maximum: 25, default: 0}
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: A repeat with the same key gets the first reply, with `Idempotent-Replayed`, and does not run again.
      schema: {type: string, maxLength: 255}
    Run: {name: Kubi-Run, in: header, description: Labels the call in history., schema: {type: string, maxLength: 100}}
  responses:
    Error:
      description: The call was refused or failed.
      headers:
        Retry-After: {description: Seconds., schema: {type: string}}
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: &error_body {$ref: '#/components/schemas/Error'}
              result: {<<: *vendor_result, description: 'Only for an OpenAI call: the item that answers it.'}
              results: {<<: *turn_results, description: 'Only for a turn: the answers to the calls before the one that was refused.'}
              next: {<<: *turn_position, description: 'Only for a turn: where to go on, at the call that was refused.'}
  schemas:
    Error:
      type: object
      required: [code, message, request_id, retryable, retry_after, outcome, details]
      properties:
        code:
          type: string
          enum: [INVALID_ARGUMENT, COORDINATE_OUT_OF_RANGE, BATCH_TOO_LONG, UNAUTHENTICATED, QUOTA_EXCEEDED,
                 PERMISSION_DENIED, HUMAN_ONLY, CSRF_REJECTED, SCREEN_NOT_FOUND, NOT_FOUND, FILE_NOT_FOUND,
                 CONTROL_HELD, STALE_OBSERVATION,
                 SCREEN_NOT_RUNNING, OPERATION_IN_PROGRESS, NO_CAPACITY, IDEMPOTENCY_KEY_IN_USE,
                 UNSUPPORTED_CAPABILITY, ELEMENT_NOT_FOUND, ELEMENT_GONE, ELEMENT_NOT_VISIBLE,
                 PAYLOAD_TOO_LARGE, UNSUPPORTED_MEDIA_TYPE, IDEMPOTENCY_KEY_REUSED,
                 SECRET_BLOCKED, RATE_LIMITED, INTERNAL, PORT_UNREACHABLE, SCREEN_UNAVAILABLE, OUTCOME_UNKNOWN]
        message: {type: string, maxLength: 1000, description: The cause and the fix.}
        request_id: {type: string, pattern: '^req_[0-9a-z]{20}$'}
        retryable: {type: boolean, description: The same request may succeed later.}
        retry_after: {type: [integer, 'null'], minimum: 0, description: Seconds.}
        outcome: {type: string, enum: [not_applied, unknown], description: 'After `unknown`, look before you act again.'}
        details:
          type: object
          description: For bad input, `field` and `problem`.
          x-unmasked-members: [field, problem, state, element, exec_id, operation_id, since, releases_at]
    Time: &time {type: string, format: date-time}
    State:
      type: string
      enum: [provisioning, starting, running, stopping, stopped, paused, restarting, deleting, failed, deleted]
      description: '`running` means that the desktop is painted, and takes input and commands.'
    Kind:
      type: string
      enum: [persistent, disposable]
      description: A disposable screen can have an end time, and its disk goes as soon as it is deleted.
    Size:
      type: object
      required: [width, height]
      properties: {width: &pixels {type: integer, minimum: 1}, height: *pixels}
    Point: {type: array, minItems: 2, maxItems: 2, items: {type: integer, minimum: 0, x-coordinate: true}, description: '[x, y]'}
    Region: {type: array, minItems: 4, maxItems: 4, items: {type: integer, minimum: 0, x-coordinate: true}, description: '[x0, y0, x1, y1]'}
    Space:
      type: array
      minItems: 2
      maxItems: 2
      items: {type: integer, minimum: 1, maximum: 9999}
      description: The [width, height] that points are in. By default that of the named screenshot, else of a default one.
    ShotSize:
      type: string
      x-sizes: {from: 10x10, to: 4096x4096}
      description: '`WIDTHxHEIGHT` or `full`. By default the desktop''s shape in the area of 1280x720.'
    MaxUpscale:
      description: How far a zoom may enlarge. `fit` fills the usual screenshot size.
      default: fit
      oneOf: [{const: fit}, {type: number, minimum: 1, maximum: 8}]
    Resources:
      type: object
      additionalProperties: false
      properties:
        vcpu: {type: integer, minimum: 1, maximum: 64, default: 2}
        memory_mb: {type: integer, minimum: 512, maximum: 262144, default: 2048}
        disk_gb: {type: integer, minimum: 1, maximum: 4096, default: 32}
    Actor:
      type: object
      required: [type, credential_id, credential_name, user_id, user_name]
      properties:
        type: {type: string, enum: [api_key, person, system]}
        credential_id: &text_or_null {type: [string, 'null']}
        credential_name: *text_or_null
        user_id: *text_or_null
        user_name: *text_or_null
    ScreenUpdate:
      type: object
      additionalProperties: false
      properties:
        <<: &described
          name: {type: string, maxLength: 63, pattern: '^[a-z0-9][a-z0-9-]{0,62}$', description: Unique on the server.}
          color: {type: string, enum: [green, lime, teal, cyan, blue, indigo, violet, pink, orange, amber]}
          labels:
            type: object
            maxProperties: 20
            additionalProperties: {type: string, maxLength: 100}
            description: Keys are up to 40 of `a-z0-9_.-`. A change replaces them all.
          history_detail: {type: boolean, description: Whether history keeps images and parameters.}
        ends_at: &time_or_null {type: [string, 'null'], format: date-time}
    ScreenCreate:
      type: object
      additionalProperties: false
      properties:
        <<: *described
        kind: *kind
        ends_in_s: &ends_in {type: integer, minimum: 1, maximum: 2592000, description: When a disposable screen is deleted.}
        template_id:
          type: string
          description: The screen then has the template's image, resources and desktop, and by default its egress.
        image: {type: string, maxLength: 63, default: debian-12-desktop}
        size: {type: string, enum: [standard], description: Use `resources` and `desktop` for other sizes.}
        resources: &resources {$ref: '#/components/schemas/Resources'}
        desktop: {type: string, default: 1920x1080, x-sizes: {from: 640x480, to: 4096x4096}, description: From 640x480 to 4096x4096.}
        egress: &egress
          description: What the screen may reach. Never more than the server's `--egress`.
          oneOf:
            - {type: string, enum: [internet, none]}
            - type: object
              additionalProperties: false
              required: [allow]
              properties:
                allow:
                  type: array
                  minItems: 1
                  maxItems: 200
                  items: {type: string, maxLength: 300}
                  description: IPv4 addresses and ranges, and domains, each with the names below it.
    ScreenFork:
      type: object
      additionalProperties: false
      description: '`kind`, `color` and `history_detail` are those of the original unless they are given.'
      properties:
        <<: *described
        kind: *kind
        ends_in_s: *ends_in
        snapshot_id: {type: [string, 'null'], description: One of its snapshots to copy. By default the screen as it is now.}
    Screen:
      type: object
      required: [id, name, kind, color, labels, state, state_reason, desktop, screenshot_default, image, os, size,
                 resources, egress, region, health, control, viewers, history_detail, incarnation, template_id,
                 has_secrets, host, parent_id, ends_at, operation_id, last_action_at, created_by, created_at, updated_at, restorable_until,
                 spend, delete_after]
      properties:
        id: *scr_id
        <<: *described
        kind: *kind
        state: *state
        state_reason: *text_or_null
        desktop: &size {$ref: '#/components/schemas/Size'}
        screenshot_default: *size
        image: {type: string}
        os: &os {type: string, enum: [linux, windows]}
        size: {type: string}
        resources: *resources
        egress: *egress
        region: {type: string}
        health:
          type: object
          required: [display, input, exec, viewer, observed_at]
          properties:
            display: &condition {type: string, enum: [ok, degraded, down, unknown]}
            input: *condition
            exec: *condition
            viewer: *condition
            observed_at: {<<: *time_or_null, description: When the server read these. Null while the VM is off or its host is down.}
        control: {$ref: '#/components/schemas/Control'}
        viewers: &count {type: integer, minimum: 0}
        incarnation: {type: integer, minimum: 0, description: Rises at every boot or reset.}
        host: &host_name {type: [string, 'null'], description: 'In a fleet, the name of the host that has it.'}
        has_secrets: {type: boolean, description: 'It has received a secret, so its forks and templates have no memory.'}
        template_id: *text_or_null
        parent_id: {type: [string, 'null'], description: The screen that it was forked from.}
        ends_at: *time_or_null
        operation_id: *text_or_null
        last_action_at: *time_or_null
        created_by: &actor {$ref: '#/components/schemas/Actor'}
        created_at: *time
        updated_at: *time
        restorable_until: {<<: *time_or_null, description: For a deleted screen.}
        spend: {type: 'null', description: Nothing is billed. Kubi has the field.}
        delete_after: {type: 'null', description: No screen is deleted for being unpaid or unused. Kubi has the field.}
    Control:
      type: object
      required: [held, held_by, since, releases_at]
      properties:
        held: {type: boolean}
        held_by: {oneOf: [&named {$ref: '#/components/schemas/Named'}, {type: 'null'}]}
        since: *time_or_null
        releases_at: {<<: *time_or_null, description: When control ends unless the person sends more input.}
    Handover:
      type: object
      required: [status, summary, ended_at, cursor]
      properties:
        status:
          type: string
          enum: [not_taken, held, released, lapsed]
          description: '`released`: the person handed control back. `lapsed`: it ended without that, as when they went idle.'
        summary: {type: [string, 'null'], description: 'Whose control ended, and why.'}
        ended_at: *time_or_null
        cursor: {type: string}
    ViewLink:
      type: object
      required: [url, mode, expires_at, session_expires_at]
      properties:
        url: {type: string, pattern: '#t=vt_[A-Za-z0-9_-]{20}$', description: The ticket is in the fragment.}
        mode: *view_mode
        expires_at: *time
        session_expires_at: *time
    ViewLinkCheck:
      type: object
      required: [screen_name, mode, expires_at, session_expires_at]
      properties: {screen_name: {type: string}, mode: *view_mode, expires_at: *time, session_expires_at: *time}
    ScreenList:
      <<: &page {type: object, required: [data, next]}
      properties: {data: {type: array, items: {$ref: '#/components/schemas/Screen'}}, next: *text_or_null}
    Operation:
      type: object
      required: [id, kind, status, screen_id, template_id, snapshot_id, error, progress, from_memory, notice,
                 created_at, updated_at, done_at]
      properties:
        id: {type: string, pattern: '^op_[0-9a-z]{20}$'}
        kind:
          type: string
          enum: [screen.create, screen.start, screen.stop, screen.restart, screen.delete, screen.convert, screen.restore,
                 screen.pause, screen.snapshot, screen.reset, screen.fork, screen.save_for_fork, screen.purge,
                 template.create]
        status: {type: string, enum: [queued, running, succeeded, failed]}
        screen_id: *scr_id
        template_id: *text_or_null
        snapshot_id: *text_or_null
        error: {oneOf: [*error_body, {type: 'null'}]}
        progress: *text_or_null
        from_memory:
          type: [boolean, 'null']
          description: Once it has brought a screen up, whether that was from saved memory or by a boot.
        notice: {type: [string, 'null'], description: 'What did not go as it should, such as why saved memory was not used.'}
        created_at: *time
        updated_at: *time
        done_at: *time_or_null
    OperationList:
      <<: *page
      properties: {data: {type: array, items: *operation}, next: *text_or_null}
    Template:
      type: object
      required: [id, name, state, source_screen_id, image, os, resources, desktop, host, with_memory, has_secrets, size_bytes,
                 screens_started, last_used_at, created_at]
      properties:
        id: {type: string, pattern: '^tpl_[0-9a-z]{20}$'}
        name: {type: string}
        state: {type: string, enum: [saving, ready], description: 'One that fails is removed, and its operation says why.'}
        source_screen_id: {type: [string, 'null'], description: Null once that screen is deleted.}
        image: {type: string}
        os: *os
        resources: *resources
        desktop: *size
        with_memory: &with_memory {type: boolean, description: 'Without memory, a screen boots from the saved disk.'}
        host: *host_name
        has_secrets: &saved_secrets {type: boolean, description: Its screen had received a secret by then.}
        size_bytes: &saved_bytes
          {type: [integer, 'null'], description: 'On the host''s disk, beyond the image. Others may share some of it.'}
        screens_started: *count
        last_used_at: *time_or_null
        created_at: *time
    TemplateList:
      <<: *page
      properties: {data: {type: array, items: *template}, next: *text_or_null}
    Snapshot:
      type: object
      required: [id, screen_id, name, state, with_memory, has_secrets, size_bytes, created_at]
      properties:
        id: {type: string, pattern: '^snap_[0-9a-z]{20}$'}
        screen_id: *scr_id
        name: *text_or_null
        state: {type: string, enum: [creating, ready], description: 'One that fails is removed, and its operation says why.'}
        with_memory: *with_memory
        has_secrets: *saved_secrets
        size_bytes: *saved_bytes
        created_at: *time
    SnapshotList:
      <<: *page
      properties: {data: {type: array, items: {$ref: '#/components/schemas/Snapshot'}}, next: *text_or_null}
    Screenshot:
      type: object
      required: [screenshot_id, mime_type, width, height, screen_width, screen_height, region, captured_at,
                 input_seq, settle_ms, settled, quality, size_bytes, data]
      properties:
        screenshot_id: *shot_id
        mime_type: {type: string, enum: [image/png, image/webp, image/jpeg]}
        width: *pixels
        height: *pixels
        screen_width: *pixels
        screen_height: *pixels
        region: {oneOf: [&region {$ref: '#/components/schemas/Region'}, {type: 'null'}]}
        captured_at: *time
        input_seq: {type: integer, minimum: 0, description: How many input actions had ended before it.}
        settle_ms: &count_or_null {type: [integer, 'null'], minimum: 0}
        settled: {type: [boolean, 'null'], description: False if the desktop was still changing.}
        quality: *count_or_null
        size_bytes: *count
        data: {type: string, contentEncoding: base64}
        windows: &windows {type: array, items: &window {$ref: '#/components/schemas/Window'}, description: From front to back.}
        marks: {type: array, items: {$ref: '#/components/schemas/Mark'}}
    Window:
      type: object
      required: [id, title, app, x, 'y', width, height, active, state]
      properties:
        id: &window_id {type: string, pattern: '^win_[0-9a-f]{1,8}$'}
        title: &text {type: string}
        app: *text
        <<: &box {x: &whole {type: integer}, 'y': *whole, width: *count, height: *count}
        active: &flag {type: boolean}
        state: {type: string, enum: [normal, maximized, minimized, fullscreen]}
    Mark:
      type: object
      required: [id, role, name, x, 'y', width, height]
      properties: {id: *element, role: *text, name: *text, <<: *box}
    Element:
      type: object
      required: [id, role, name, value, states, depth, parent, web, x, 'y', width, height]
      properties:
        id: {type: [string, 'null'], pattern: '^e[0-9]{1,5}$', description: Only what can be acted on has one.}
        role: {type: string, description: 'AT-SPI''s name for it, on every system.'}
        name: *text
        value: {type: [string, 'null'], description: Never a password's.}
        description: *text
        states:
          type: array
          items:
            type: string
            enum: [disabled, focused, checked, selected, pressed, expanded, collapsed, mixed, editable, read_only, required,
                   invalid, modal]
        actions: {type: array, items: *text, description: 'For `invoke`. Not listed within a web page.'}
        x: &whole_or_null {type: [integer, 'null']}
        'y': *whole_or_null
        width: *whole_or_null
        height: *whole_or_null
        depth: *count
        parent: {type: [integer, 'null'], description: An index into `elements`.}
        web: {type: boolean, description: Its text comes from a web page.}
        offscreen: *flag
        closed_items: *count
        unlisted_children: *count
        window: *window_id
    Tree:
      type: object
      required: [screenshot_id, space, window, windows, app, window_scoped, elements, complete, truncated, read_ms]
      properties:
        screenshot_id: *shot_id
        space: *space
        window: {oneOf: [*window, {type: 'null'}]}
        windows: *windows
        app: *text
        window_scoped: {type: boolean, description: False if all of the application's windows had to be read.}
        elements: {type: array, items: {$ref: '#/components/schemas/Element'}}
        text: {type: string, x-unmasked: 'It is made of ids, boxes, and texts that have been masked.'}
        complete: *flag
        truncated:
          type: [object, 'null']
          required: [reason, listed, left]
          properties:
            reason: {type: string, enum: [timeout, element_cap, row_cap, app_unresponsive, size_cap, input_pending]}
            listed: *count
            left: *count
        read_ms: *count
    App:
      type: object
      required: [id, name, comment, categories, terminal, running]
      properties: {id: *text, name: *text, comment: *text, categories: {type: array, items: *text}, terminal: *flag, running: *flag}
    AppList:
      type: object
      required: [data]
      properties: {data: {type: array, items: {$ref: '#/components/schemas/App'}}}
    Condition:
      type: object
      additionalProperties: false
      description: '`text` in the active window; `window_title`; or `element`, with what it should be like.'
      properties:
        text: &sought {type: string, maxLength: 200}
        window_title: *sought
        gone: {type: boolean, description: The text or title must be absent.}
        element: *element
        value: &sought_value {type: string, maxLength: 503}
        value_contains: *sought_value
        name_contains: {type: string, maxLength: 203}
        enabled: *flag
        selected: *flag
        checked: *flag
        focused: *flag
    Expect:
      type: object
      additionalProperties: false
      required: [conditions]
      properties:
        conditions: {type: array, minItems: 1, maxItems: 8, items: {$ref: '#/components/schemas/Condition'}}
        timeout_ms: {type: integer, minimum: 0, maximum: 25000, default: 2000}
    Expectation:
      type: object
      required: [result, conditions, waited_ms]
      properties:
        result: &finding {type: string, enum: [satisfied, unsatisfied, unknown]}
        reason: *text
        conditions:
          type: array
          items:
            type: object
            required: [index, result, observed]
            properties: {index: *count, result: *finding, observed: {type: [string, 'null']}}
        waited_ms: *count
    PageRequest:
      type: object
      additionalProperties: false
      required: [op]
      properties:
        op: &page_op {type: string, enum: [prepare, read, click, fill, select, check, press, navigate, back]}
        ref: {type: string, pattern: '^r[0-9]{1,5}$'}
        value: {type: string, maxLength: 10000, x-or-boolean: true, description: 'The text, the option, or `true` or `false`.'}
        keys: *keys
        url: {type: string, maxLength: 2000}
        query: *tree_query
        tab: {type: string, maxLength: 64}
        relaunch: {type: boolean, default: false, description: 'For `prepare`: restarts a browser whose port is closed.'}
        read_after: {type: boolean, default: true}
    Tab:
      type: object
      required: [id, title, url, active]
      properties: {id: {type: string, x-unmasked: The caller sends it back.}, title: *text, url: *text, active: *flag}
    PageReply:
      type: object
      required: [op, ready, browser, tab, tabs]
      properties:
        op: *page_op
        ready: *flag
        browser: {type: [string, 'null']}
        tab: {oneOf: [&tab {$ref: '#/components/schemas/Tab'}, {type: 'null'}]}
        tabs: {type: array, items: *tab}
        text: *text
        refs: *count
        truncated: *flag
        navigated: *flag
        note: *text
    Secret:
      type: object
      required: [name, screen_ids, updated_at]
      properties: {name: *secret_name, screen_ids: *secret_screens, updated_at: *time}
    Host:
      type: object
      required: [name, state, answering, problem, screens, running, memory_mb, promised_mb, free_disk_mb, cpus, load, images,
                 accelerator, version]
      properties:
        name: *text
        state: {type: string, enum: [up, draining, down], description: A host that is down has zeros for its figures.}
        answering: {type: boolean, description: Whether it is the one that has answered this call.}
        problem: {type: [string, 'null'], description: Why it can make no screens.}
        screens: *count
        running: {type: integer, minimum: 0, description: Screens that have a VM.}
        memory_mb: {type: integer, minimum: 0, description: All that the machine has.}
        promised_mb: *count
        free_disk_mb: *count
        cpus: *count
        load: {type: number, description: The load average of the last minute.}
        images: {type: array, items: *text}
        accelerator: *text
        version: *text
    HostList:
      type: object
      required: [data, next, fleet]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/Host'}}
        next: {type: 'null'}
        fleet:
          type: [object, 'null']
          description: Null for a server that is in no fleet.
          required: [quorum]
          properties: {quorum: {type: boolean, description: 'Whether the answering host reaches etcd. If not, the list is as last known.'}}
    SecretList:
      type: object
      required: [data, next]
      properties: {data: {type: array, items: *secret}, next: {type: 'null'}}
    ScreenshotOptions:
      type: object
      additionalProperties: false
      properties:
        <<: &picture {size: *shot_size, format: *format, quality: *quality, max_bytes: *max_bytes, cursor: *cursor}
        settle_quiet_ms: &quiet {type: integer, minimum: 0, maximum: 2000, default: 300}
        settle_max_ms: &patience {type: integer, minimum: 0, maximum: 5000, default: 2000}
    Action:
      oneOf:
        - <<: &action {type: object, additionalProperties: false, required: [type]}
          properties: {type: {const: click}, <<: *click}
        - {<<: *action, properties: {type: {const: move}, <<: *move}}
        - <<: *action
          description: A held button lets go after 30 seconds.
          properties:
            {type: {enum: [mouse_down, mouse_up]}, x: *coordinate, 'y': *coordinate, element: *element, guard: *guard, button: *button}
        - {<<: *action, required: [type, path], properties: {type: {const: drag}, <<: *drag}}
        - {<<: *action, properties: {type: {const: scroll}, <<: *scroll}}
        - {<<: *action, properties: {type: {const: type}, <<: *type}}
        - {<<: *action, required: [type, keys], properties: {type: {const: key}, <<: *press}}
        - <<: *action
          description: A held key lets go after 30 seconds.
          required: [type, keys]
          properties: {type: {enum: [key_down, key_up]}, keys: *keys}
        - {<<: *action, required: [type, ms], properties: {type: {const: wait}, ms: {type: integer, minimum: 0, maximum: 20000}}}
        - {<<: *action, properties: {type: {const: settle}, quiet_ms: *quiet, max_ms: *patience}}
        - {<<: *action, properties: {type: {const: cursor_position}}}
        - {<<: *action, properties: {type: {const: screenshot}, <<: *picture}}
        - <<: *action
          required: [type, region]
          properties: {type: {const: zoom}, region: *region, max_upscale: *max_upscale, <<: *picture}
        - {<<: *action, required: [type, window], properties: {type: {const: focus}, window: *window_id}}
        - <<: *action
          description: A state, or any of the place and size.
          required: [type, window]
          properties:
            type: {const: window}
            window: *window_id
            state: {type: string, enum: [maximize, minimize, restore, close]}
            x: &window_place {type: integer, minimum: 0, maximum: 9999}
            'y': *window_place
            width: &window_side {type: integer, minimum: 50, maximum: 9999}
            height: *window_side
        - <<: *action
          description: Waits about 25 seconds for its window, and fails without one.
          required: [type, app]
          properties:
            type: {const: launch}
            app: {type: string, minLength: 1, maxLength: 200, description: 'An id, a name, a part of one, or `browser`, `terminal`, `editor` or `files`.'}
            reuse: {type: boolean, default: false, description: Raises a window that it has already.}
            terminal: {type: boolean, description: Has no effect.}
        - <<: *action
          required: [type, element, value]
          properties: {type: {const: set_value}, element: *element, value: {type: string, maxLength: 10000}}
        - {<<: *action, required: [type, element], properties: {type: {const: invoke}, element: *element, action: {type: string, maxLength: 40}}}
        - {<<: *action, required: [type, element, option], properties: {type: {const: select}, element: *element, option: *text}}
        - <<: *action
          required: [type, element]
          properties: {type: {enum: [check, uncheck, expand, collapse, scroll_to]}, element: *element}
    ActionResult:
      type: object
      required: [index, type, status, duration_ms]
      properties:
        index: *count
        type: {type: string, x-unmasked: It is the name of an action.}
        status: {type: string, enum: [ok, failed, not_executed]}
        error: *error_body
        duration_ms: *count
        typed_chars: {type: integer, minimum: 0, description: 'How many went in, also after a failure.'}
        cursor: *point
        screen_changed: {type: boolean, description: Only in a call that asks for a screenshot afterwards.}
        screenshot: *screenshot
        element: *element
        value: {type: [string, 'null'], description: 'As it was read back, like `checked` and `expanded`.'}
        checked: *flag
        expanded: *flag
        invoked: *text
        app: *text
        pid: *count
        window: {<<: *window, description: 'The window that an action launched or arranged. For other input, the one that it went to.'}
    ActionsReply:
      type: object
      required: [status, results, screenshot, screenshot_unchanged, space]
      properties:
        status: {type: string, enum: [completed, partial]}
        results: {type: array, items: {$ref: '#/components/schemas/ActionResult'}}
        screenshot: {oneOf: [*screenshot, {type: 'null'}]}
        screenshot_unchanged: {type: boolean, description: '`if_changed` found no change.'}
        input_pending:
          type: boolean
          description: The desktop has the input, but the application had not handled it when the server stopped waiting. Look before going on.
        active_window: {oneOf: [*window, {type: 'null'}], description: The window with the keyboard at the end. Absent if the guest did not say.}
        windows_opened: {type: array, items: *window, description: Those that opened during the call. Absent if the guest did not say.}
        space: *space
        tree: {oneOf: [*tree, {type: 'null'}]}
        expectation: {$ref: '#/components/schemas/Expectation'}
    Clipboard:
      type: object
      required: [text, truncated]
      properties: {text: {type: string, maxLength: 100000}, truncated: {type: boolean}}
    ExecCreate:
      type: object
      additionalProperties: false
      properties:
        command: {type: string, maxLength: 10000, description: For `bash -lc`. Give this or `argv`.}
        argv: {type: array, minItems: 1, maxItems: 200, items: {type: string, maxLength: 4000}}
        cwd: {type: string, maxLength: 1024, description: By default the home folder.}
        env: {type: object, maxProperties: 50, additionalProperties: {type: string, maxLength: 4000}}
        secrets:
          type: boolean
          default: true
          description: With false, the command gets none of the screen's secrets, and so costs its templates and forks no memory.
        stdin: *stdin_text
        stdin_open: {type: boolean, default: false, description: The input stays open after `stdin`.}
        tty:
          type: object
          description: Runs the command on a terminal, whose output is all in `stdout`. With no command, it runs the user's shell.
          additionalProperties: false
          properties:
            cols: {type: integer, minimum: 1, maximum: 1000, default: 80}
            rows: {type: integer, minimum: 1, maximum: 1000, default: 24}
        encoding: *stream_encoding
        timeout_s: {type: integer, minimum: 0, maximum: 86400, default: 3600, description: '0 for none, which is the default on a terminal.'}
        wait_s: {type: integer, minimum: 0, maximum: 25, default: 25, description: 'For the user''s shell, 0 by default.'}
        max_bytes: *output_bytes
        tail: *tail
    Exec:
      type: object
      required: [id, screen_id, command, status, exit_code, signal, out_of_memory, started_at, ended_at, duration_ms,
                 stdout, stderr, stdout_bytes, stderr_bytes, stdout_next, stderr_next, output_dropped, incarnation,
                 tty, stdin_open, private_to]
      properties:
        id: {type: string, pattern: '^ex_[0-9a-z]{20}$'}
        screen_id: *scr_id
        command: {type: [string, 'null'], description: Its first 200 characters. Null without history detail.}
        status:
          type: string
          enum: [running, exited, killed, timed_out, lost]
          description: '`lost`: the guest stopped or rebooted, and the result is unknown.'
        exit_code: {type: [integer, 'null']}
        signal: *text_or_null
        out_of_memory: {type: boolean, description: The guest killed one of its processes for lack of memory.}
        started_at: *time
        ended_at: *time_or_null
        duration_ms: *count_or_null
        stdout: &output
          type: string
          description: UTF-8, with invalid bytes replaced, unless `encoding` is `base64`.
          x-unmasked: Output is masked as it arrives, byte for byte.
        stderr: *output
        stdout_bytes: &written {type: integer, minimum: 0, description: All that the stream has had.}
        stderr_bytes: *written
        stdout_next: &next {type: integer, minimum: 0, description: The offset behind this reply's output.}
        stderr_next: *next
        output_dropped: {type: boolean, description: Some of what was asked for is older than the last 1 MiB.}
        incarnation: *count
        tty: {type: boolean, description: It runs on a terminal.}
        stdin_open: {type: boolean, description: 'It was started with `tty` or `stdin_open`, to take input.'}
        private_to: {type: [string, 'null'], pattern: '^usr_[0-9a-z]{20}$', description: 'For a person''s terminal, their id. Nobody else can read it or type in it.'}
    StdinWritten:
      type: object
      required: [written_bytes, closed]
      properties: {written_bytes: *count, closed: {type: boolean}}
    Port:
      type: object
      required: [port, access, url, token, screen_id, created_at]
      properties:
        port: *port_number
        access: *port_access
        url: {type: string, description: It has no slash at its end.}
        token: {type: [string, 'null'], description: Null for a link.}
        screen_id: *scr_id
        created_at: *time
    PortList:
      <<: *page
      properties: {data: {type: array, items: {$ref: '#/components/schemas/Port'}}, next: *text_or_null}
    BrowserLink:
      type: object
      required: [cdp_url, expires_at]
      properties:
        cdp_url: {type: string, pattern: '^wss?://.*$', description: A WebSocket URL that holds its own ticket.}
        expires_at: {<<: *time, description: New connections are refused after this. Open ones go on.}
    ExecList:
      <<: *page
      properties: {data: {type: array, items: {$ref: '#/components/schemas/Exec'}}, next: *text_or_null}
    FileWritten:
      type: object
      required: [path, size_bytes, sha256]
      properties: {path: {type: string}, size_bytes: *count, sha256: *sha256}
    FileEntry:
      type: object
      required: [name, type, size_bytes, modified_at]
      properties: &file_entry
        name: {type: string}
        type: {type: string, enum: [file, dir, symlink, other]}
        size_bytes: *count
        modified_at: *time
    FileInfo:
      type: object
      required: [path, name, type, size_bytes, modified_at, mode, link_target]
      properties:
        path: {type: string, description: Absolute.}
        <<: *file_entry
        mode: {type: string, pattern: '^[0-7]{4}$'}
        link_target: {type: [string, 'null'], description: 'If the path is a link, what the link says.'}
    ArchiveWritten:
      type: object
      required: [path, entries, size_bytes]
      properties: {path: {type: string}, entries: *count, size_bytes: *count}
    FileList:
      <<: *page
      properties: {data: {type: array, items: {$ref: '#/components/schemas/FileEntry'}}, next: {<<: *text_or_null, x-unmasked: A name that has a secret is sealed.}}
    HistoryEntry:
      type: object
      required: [id, at, screen_id, kind, operation, actor, run, summary, params, vendor_call, result, duration_ms,
                 screenshot_id, screenshot_saved, request_id]
      properties:
        id: {type: string, pattern: '^evt_[0-9a-z]{20}$'}
        at: *time
        screen_id: *scr_id
        kind: {type: string, description: '`call`, or an event such as `screen.created`.'}
        operation: {type: [string, 'null'], description: A call's operationId.}
        actor: *actor
        run: *text_or_null
        summary: {type: string, maxLength: 300}
        params: {type: [object, 'null'], description: 'The body, or else the query. With both, the query is in `query`. Null without
          detail, or for a call refused before it was read.'}
        vendor_call:
          type: [object, 'null']
          description: For a vendor's computer-use call, whose `params` are in the vendor's format, where it has pointed.
          required: [vendor, paths, space, zooms]
          properties:
            vendor: *vendor
            paths: {type: array, items: {type: array, items: {type: array, items: *whole}}, description: 'The [x, y] points of each action.'}
            space: {type: [array, 'null'], items: *pixels, description: 'The [width, height] that they are in, unless that is the screenshot''s.'}
            zooms: *flag
        result: {type: string, description: '`ok`, or an error code.'}
        duration_ms: *count_or_null
        screenshot_id: *text_or_null
        screenshot_saved: {type: boolean}
        request_id: *text_or_null
    HistoryList:
      <<: *page
      properties: {data: {type: array, items: {$ref: '#/components/schemas/HistoryEntry'}}, next: *text_or_null}
    Named:
      type: object
      required: [id, name]
      properties: {id: {type: string}, name: {type: string}}
    Session:
      type: object
      required: [user, expires_at]
      properties: {user: *named, expires_at: *time}
    KeyCreate:
      type: object
      additionalProperties: false
      required: [name, permissions]
      properties:
        <<: &key_rights
          name: {type: string, minLength: 1, maxLength: 100}
          permissions: &permissions {type: array, minItems: 1, maxItems: 5, items: {type: string, enum: [read, control, exec, power, network]}}
          screen_ids: &screen_ids {type: [array, 'null'], minItems: 1, maxItems: 1000, items: *scr_id, description: Null for every screen.}
          expires_at: *time_or_null
    Key:
      type: object
      required: [id, name, permissions, screen_ids, expires_at, created_at, revoked_at, secret]
      properties:
        id: {type: string}
        <<: *key_rights
        created_at: *time
        revoked_at: *time_or_null
        secret: *text_or_null
    KeyList:
      <<: *page
      properties: {data: {type: array, items: {$ref: '#/components/schemas/Key'}}, next: *text_or_null}
    Me:
      type: object
      required: [organization, user, credential, screens, templates, limits, billing]
      properties:
        billing: {type: object, required: [state], description: Nothing is billed. Kubi has the field., properties: {state: {type: string, enum: [ok]}}}
        organization: *named
        user: {oneOf: [*named, {type: 'null'}]}
        credential:
          type: object
          required: [type, id, name, permissions, screen_ids, expires_at]
          properties:
            type: {type: string, enum: [api_key, cookie]}
            id: *text_or_null
            name: *text_or_null
            permissions: *permissions
            screen_ids: *screen_ids
            expires_at: *time_or_null
        screens: &quota {type: object, required: [count, cap], properties: {count: *count, cap: *count}}
        templates: *quota
        limits:
          type: object
          properties:
            actions_per_call: *count
            images_per_reply: *count
            call_time_limit_s: *count
            file_max_bytes: *count
            requests_per_minute: *count
            image_calls_per_second: *count
            calls_per_second: *count
            control_idle_s: *count
            keep_deleted_days: *count

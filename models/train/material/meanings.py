"""What an icon means, going by the name that its makers gave it."""

import re

NO_MEANING = "none"
_ARROW = (
    r"(nav-|keyboard-|alt-|small-|plain-)?(arrow|chevron|angle|arrows|direction)(-big|-bold|-thick|-fat|-small|-ios)?"
)
_SOLID = r"(caret|triangle|arrow-drop|menu)"

# A class is a shape. A solid triangle that points right is `play`, whatever it is called, and `back` is `left`.
NAMES = {
    "add": r"add|plus|list-add|math-plus|heavy-plus-sign",
    "remove": r"minus|subtract|list-remove|math-minus|heavy-minus-sign",
    "close": r"close|x|xmark|x-mark|times|cross-mark|cross-mark-button|dismiss|multiply|window-close|dialog-close",
    "check": r"check|checkmark|check-mark|check-mark-button|tick|done|accept|dialog-ok|dialog-ok-apply|dialog-apply",
    "up": rf"({_ARROW}|{_SOLID})-(up|upward|top)|up|up-arrow|go-up|expand-less",
    "down": rf"({_ARROW}|{_SOLID})-(down|downward|bottom)|down|down-arrow|go-down|expand-more",
    "left": rf"({_ARROW}|{_SOLID})-left|(arrow|chevron)-back|left|left-arrow|go-previous|reverse-button",
    "right": rf"{_ARROW}-(right|forward)|right-arrow|go-next",
    "menu": r"menu|hamburger-menu|menu-hamburger|menu-burger|bars|bars-3|navicon|navigation-menu|open-menu|three-bars",
    "more": r"(more|dots|ellipsis|dots-three|three-dots|menu-dots|kebab|overflow-menu)(-(horiz|vert)\w*|-[hv])?",
    "settings": r"settings?|cogs?|gears?|gear-six|cog-[68]-tooth|(emblem|applications)-system|big-gear|setting-two",
    "tools": r"wrench|tools?|spanner|hammer-and-wrench|hammer-wrench|screwdriver-wrench|wrench-screwdriver|configure",
    "home": r"home|house|go-home|home-simple|house-simple|house-door",
    "search": r"search|magnify|magnifier|magnifying-glass(-tilted-\w+)?|system-search|zoom",
    "zoom-in": r"zoom-in|(magnify|magnifier|magnifying-glass|search|zoom)-(plus|zoom-in)",
    "zoom-out": r"zoom-out|(magnify|magnifier|magnifying-glass|search|zoom)-(minus|zoom-out)",
    "help": r"help|question|(red-|white-)?question-mark|dialog-question",
    "info": r"info|information|dialog-information-symbolic",
    "warning": r"warning|alert-triangle|triangle-alert|exclamation-triangle|triangle-exclamation|dialog-warning|"
    r"warning-triangle|danger-triangle|hazard-sign",
    "play": rf"play|play-arrow|play-button|(media|player|control|controller)-play|media-playback-start|{_SOLID}-right",
    "pause": r"pause|pause-button|(media|player|control|controller|media-playback)-pause",
    "stop": r"(player|media|control|controller|media-playback)-stop|stop-button",
    "fast-forward": r"fast-forward|fast-forward-button|media-seek-forward|control-fastforward|player-track-next",
    "rewind": r"rewind|fast-rewind|fast-reverse-button|media-seek-backward|control-rewind|player-track-prev",
    "skip": r"(media-|player-)?skip-(next|forward|end)|step-forward|forward-step|next-track-button|control-end",
    "undo": r"undo|edit-undo|arrow-undo|undo-left|arrow-go-back|arrow-back-up|arrow-uturn-left|arrow-u-up-left",
    "redo": r"redo|edit-redo|arrow-redo|undo-right|arrow-(go-forward|forward-up|uturn-right|u-up-right)",
    "refresh": r"refresh|reload|sync|view-refresh|arrow-(refresh|sync|path|repeat)|arrows-(clockwise|rotate)|autorenew|"
    r"refresh-c?cw|restart|(counter)?clockwise-arrows-button",
    "save": r"save|floppy|floppy-disk|content-save|document-save|disk|diskette|device-floppy|media-floppy",
    "open": r"folder|folder-open|folder-opened|open-folder|document-open|file-folder|open-file-folder",
    "new": r"document-new|(file|document|page|note|page-white)-(plus|add|new)",
    "copy": r"copy|content-copy|edit-copy|duplicate|document-duplicate|page-copy|file-copy",
    "edit": r"edit|pencil|pen|pencil-simple|pencil-alt|document-edit|mode-edit",
    "erase": r"eraser|erase|ink-eraser|draw-eraser",
    "delete": r"trash|trash-can|trash-bin|bin|wastebasket|user-trash|delete-bin|trash-simple|bin-closed|garbage",
    "download": r"download|download-simple|arrow-download|arrow-down-tray|tray-arrow-down|cloud-download",
    "upload": r"upload|upload-simple|arrow-upload|arrow-up-tray|tray-arrow-up|cloud-upload",
    "share": r"share-variant|share-network|share-nodes|share-android|share-alt|share-social|share",
    "filter": r"filter|funnel|view-filter",
    "sort": r"(view-)?sort(-amount|-alpha)?(-asc|-desc|-ascending|-descending)|arrow-sort|arrows-sort|sort",
    "list": r"list|list-ul|list-bullets?|(format-)?list-bulleted|list-unordered|text-list-bullets|view-list",
    "grid": r"grid|grid-view|view-grid|apps|layout-grid|squares-four|squares-2x2|th|th-large|grid-four",
    "fullscreen": r"fullscreen|full-screen|view-fullscreen|arrows-out|corners-out|arrows-fullscreen|arrows-maximize",
    "minimize": r"fullscreen-exit|exit-fullscreen|arrows-in|corners-in|arrows-minimize|full-screen-minimize|compress",
    "lock": r"lock|locked|padlock|lock-closed|lock-simple|object-locked|changes-prevent",
    "unlock": r"unlock|unlocked|lock-open|lock-unlocked|padlock-open|lock-simple-open|object-unlocked|changes-allow",
    "visible": r"eye|visibility|eye-open|eye-show",
    "hidden": r"(eye|visibility|view)-(off|slash|hide|disabled|invisible)",
    "sound": r"(audio-)?volume(-up|-high|-loud|-full|-max|-medium)?|speaker-(high|wave|loud|high-volume|medium-volume)|"
    r"sound(-on|-high)?",
    "mute": r"mute|(volume|speaker|sound)-(off|mute|x|slash|xmark|cross|x-mark)|muted-speaker|audio-volume-muted",
    "music": r"music|music-notes?|musical-notes?|audiotrack|music-note-beamed",
    "camera": r"camera|photo-camera|camera-photo|camera-with-flash",
    "chat": r"(chat|message|comment|speech)s?(-bubbles?|-balloon|-dots|-text|-lines)?",
    "mail": r"mail|email|envelope|e-mail|envelope-simple|mail-unread|letter",
    "notification": r"bell|notifications?|bell-simple|bell-ring|ringing-bell",
    "user": r"user|person|account|profile|bust-in-silhouette|avatar-default",
    "group": r"users|people|account-(group|multiple)|users?-group|busts-in-silhouette|system-users|users-three|groups",
    "shop": r"shop|store|storefront|(shopping-)?(cart|basket)|shopping-bag|shopping-cart-simple",
    "money": r"money|coins?|cash|dollar|currency-dollar|dollar-sign|money-bag|two-coins|coins-pile|heavy-dollar-sign",
    "gift": r"gift|wrapped-gift|present|gift-box",
    "inventory": r"backpack|knapsack|light-backpack|school-bag",
    "map": r"map|world-map|map-trifold|treasure-map",
    "location": r"location|map-pin|map-marker|location-(on|pin|dot|marker)|place|geo-alt|map-point|position-marker",
    "globe": r"globe|world|earth|globe-showing-[\w-]+|globe-with-meridians|applications-internet|web-browser",
    "flag": r"flag|triangular-flag|flag-(red|green|blue)|flying-flag|chequered-flag|flag-checkered",
    "trophy": r"trophy|trophy-cup|emoji-events|cup-star",
    "star": r"star|starred|glowing-star|round-star",
    "heart": r"heart|(red|blue|green|purple|yellow)-heart|heart-suit|hearts",
    "clock": r"clock|time|alarm|alarm-clock|stopwatch|(three|four|ten|two)-oclock|access-time",
    "calendar": r"calendar|calendar-(month|days|blank|today|date)|spiral-calendar|x-office-calendar|office-calendar",
    "chart": r"(bar|line)-(chart|graph)|(chart|graph)(-bar|-line|-increasing|-column|-histogram)?|stats|histogram",
    "book": r"book|book-open|open-book|(closed|blue|green|orange)-book|book-cover|book-opened|accessories-dictionary",
    "dice": r"dice|game-die|dice-(five|six|four|three|[3-6])|rolling-dices|perspective-dice-six|dice-six-faces-\w+",
    "gamepad": r"gamepad|game-controller|controller|video-game|sports-esports|device-gamepad|input-gaming",
    "keyboard": r"keyboard|input-keyboard",
    "display": r"monitor|display|desktop|video-display|desktop-computer|device-desktop|computer-desktop",
    "exit": r"exit|log-?out|sign-?out|exit-door|door-open|door-exit|exit-to-app|box-arrow-right|system-log-out",
    "power": r"power|power-off|shutdown|shut-down|power-button|power-settings-new|power-standby|system-shutdown",
    "pin": r"pushpin|push-pin|thumbtack|thumb-tack|pin-angle|pinned",
    "pointer": r"cursor|cursor-default|mouse-pointer|cursor-arrow|arrow-cursor|arrow-selector-tool",
    "move": r"move|arrows-move|arrow-move|cursor-move|arrows-out-cardinal|arrow-all|open-with|transform-move",
    "attack": r"swords?|crossed-swords|sword-cross|broadsword|dagger|gladius|pointy-sword|stiletto",
    "shield": r"shield|checked-shield|bordered-shield|edged-shield|security-(high|medium)",
    "build": r"hammer|claw-hammer|flat-hammer",
}
MEANINGS = [NO_MEANING, *NAMES]

_PATTERNS = {meaning: re.compile(pattern) for meaning, pattern in NAMES.items()}
_STYLE = re.compile(
    r"^(baseline|outline|round|sharp|twotone|bxs?|gtk|stock|interface)-|^(circle|square)-(?=...)|"
    r"-(outlined?|fill|filled|solid|bold|light|thin|regular|line|linear|duotone|twotone|broken|rounded|round|sharp|o|"
    r"alt|sm|md|lg|small|large|f|stroke|flat|remix|circle|circled|square|symbolic|variant|ltr|\d\d?)$"
)
# A name with one of these words may show a listed symbol or something much like one, so it teaches nothing.
_RELATED = {word for pattern in NAMES.values() for word in re.findall(r"[a-z]{3,}", pattern)} | set(
    """
    x back next previous prev last first return reply rotate loop history replay cancel clear delete remove cross stop
    record ok expand collapse maximize favorite like love edit write view show watch timer schedule event login enter
    import export send forum sms talk conversation dialog preferences options config category dashboard justify align
    bag wallet pound euro yen contact man woman member team secure guard protect alert error attention exclamation about
    faq support language internet browser tv screen laptop game note read library analytics square checkbox radio toggle
    switch dot rectangle circle letters number digit keycap pointer navigation navigate marker pin rate rating award
    """.split()  # noqa: SIM905
) - {"and", "with", "white", "red", "blue", "green", "simple", "two", "three", "big", "small", "flat", "face", "light"}


def meaning_of(name: str) -> str | None:
    """`NO_MEANING` for a picture of something else, and None where the name leaves that open."""
    name = name.lower().replace("_", "-")
    while True:
        found = next((meaning for meaning, pattern in _PATTERNS.items() if pattern.fullmatch(name)), None)
        bare = _STYLE.sub("", name, count=1)
        if found or bare == name:
            return found or (None if len(name) < 3 or _RELATED & set(name.split("-")) else NO_MEANING)
        name = bare

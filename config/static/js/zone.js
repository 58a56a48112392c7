// Tells the server this browser's time zone, for visitors who have not chosen one.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zone) document.cookie = `inarow_zone=${encodeURIComponent(zone)}; path=/; max-age=31536000; samesite=lax`;

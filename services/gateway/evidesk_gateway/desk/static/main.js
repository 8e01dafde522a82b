import { ApiError } from "./core/api.js";
import { startErasure } from "./core/erasure.js";
import { on } from "./core/events.js";
import { startLive } from "./core/live.js";
import { keepPage } from "./core/offline.js";
import { startOutbox } from "./core/outbox.js";
import { redraw, startRouter } from "./core/router.js";
import { resume, session } from "./core/session.js";
import { startStream } from "./core/stream.js";
import { Bar } from "./ui/bar.js";
import { ignoreDoubleClicks } from "./ui/clicks.js";
import { Conflicts } from "./ui/conflicts.js";
import { byId, h } from "./ui/dom.js";
import { Notices } from "./ui/notices.js";
import { toast } from "./ui/toast.js";
import { count } from "./ui/words.js";
import { render } from "./vendor/preact.js";
import { AccountPage } from "./views/accounts/account.js";
import { AdminPage } from "./views/accounts/admin.js";
import { AdminNotice } from "./views/accounts/admin-actions.js";
import { LinkPage, SignInPage } from "./views/accounts/sign-in.js";
import { BoardTab } from "./views/board/board.js";
import { HistoryTab } from "./views/board/history.js";
import { Failure } from "./views/failure.js";
import { ReaderPage } from "./views/reader/reader.js";
import { SearchPage } from "./views/search/everything.js";
import { SiftPage } from "./views/sift/sift.js";
import { CheckTab } from "./views/story/check.js";
import { storyPage } from "./views/story/frame.js";
import { NewStoryPage } from "./views/story/new.js";
import { PileTab } from "./views/story/pile.js";
import { StoryTeamTab } from "./views/story/team.js";
import { topicPage } from "./views/topic/frame.js";
import { ModelTab } from "./views/topic/model.js";
import { ReadingTab } from "./views/topic/reading.js";
import { SourcesTab } from "./views/topic/sources.js";
import { TeamTab } from "./views/topic/team.js";
import { TopicsPage } from "./views/topics.js";
import { QueriesTab } from "./views/writer/queries-tab.js";
import { ReviewTab } from "./views/writer/review-tab.js";

/** @type {[RegExp, Desk.View][]} */
const ROUTES = [
  [/^\/sign-in\/(.+)$/, LinkPage],
  [/^\/$/, TopicsPage],
  [/^\/topics\/(\d+)$/, topicPage(ReadingTab)],
  [/^\/topics\/(\d+)\/sources$/, topicPage(SourcesTab)],
  [/^\/topics\/(\d+)\/evidence$/, topicPage(BoardTab)],
  [/^\/topics\/(\d+)\/model$/, topicPage(ModelTab)],
  [/^\/topics\/(\d+)\/team$/, topicPage(TeamTab)],
  [/^\/topics\/(\d+)\/history$/, topicPage(HistoryTab)],
  [/^\/topics\/(\d+)\/sift$/, SiftPage],
  [/^\/stories\/new$/, NewStoryPage],
  [/^\/stories\/(\d+)$/, storyPage(CheckTab)],
  [/^\/stories\/(\d+)\/sources$/, storyPage(PileTab)],
  [/^\/stories\/(\d+)\/queries$/, storyPage(QueriesTab)],
  [/^\/stories\/(\d+)\/review$/, storyPage(ReviewTab)],
  [/^\/stories\/(\d+)\/team$/, storyPage(StoryTeamTab)],
  [/^\/documents\/(\d+)$/, ReaderPage],
  [/^\/search$/, SearchPage],
  [/^\/account$/, AccountPage],
  [/^\/admin$/, AdminPage],
];

/**
 * @param {string} path
 * @param {URLSearchParams} query
 */
function drawPage(path, query) {
  const [pattern, View] = ROUTES.find(([pattern]) => pattern.test(path)) ?? [];
  const [main, code] = [byId("view"), pattern?.exec(path)?.[1] ?? ""];
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  render(null, main);
  document.title = "Evidesk";
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
  if (!View) render(h(Failure, { error: new ApiError(404, "There is no such page.") }), main);
  else if (session.account || View === LinkPage) render(h(View, { id: Number(code), code, query }), main);
  else render(h(SignInPage, {}), main);
}

/** Nothing that was drawn for one account stays for the next. */
function drawForAccount() {
  for (const [id, Part] of Object.entries({ notices: Notices, "admin-notice": AdminNotice, conflicts: Conflicts })) {
    render(null, byId(id));
    if (session.account) render(h(Part), byId(id));
  }
  redraw();
}

// So a handler that has nothing better to do with a failed call needn't catch it.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof ApiError) event.preventDefault();
  if (event.reason?.status !== 401) toast(event.reason?.message ?? "Something went wrong.", { error: true });
});

// A file that misses its target would replace the page.
for (const type of /** @type {const} */ (["dragover", "drop"])) {
  addEventListener(type, (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
}

await resume();
startLive();
startOutbox();
startStream();
startErasure();
startRouter(drawPage);
ignoreDoubleClicks();
on("account", drawForAccount);
on("dropped", (changes) =>
  toast(
    `${count(changes, "unsaved change")} had to be dropped: the topic was deleted, or you are no longer on its team.`,
    { error: true },
  ),
);
byId("starting").remove();
render(h(Bar), byId("bar"));
drawForAccount();
keepPage();

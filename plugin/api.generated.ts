// Generated from the Rust types. Run `cargo xtask generate` after changing them.

/**
 * Where a skill can be reached.
 */
export type Access = { catalog: boolean, load: boolean, menu: boolean, };

export type Action = "reads-shared" | "link" | "already-has" | "replace-copy" | "leave-own" | "unlink" | "loses-access" | "unusable";

export type Actor = "page" | "chat" | "http" | "command-line" | "model-shell" | "plugin";

export type Adopted = { 
/**
 * Entries that could not be locked; the notes say why.
 */
failed: Array<string>, 
/**
 * The operation to undo; absent in a dry run and when nothing changed.
 */
operation: number | null, changed: boolean, summary: Text, files: Array<FileChange>, 
/**
 * Things that the user should know, such as a part that was left alone.
 */
notes: Array<Text>, };

export type Agent = { name: string, folder: string, readsShared: boolean, 
/**
 * How many shared skills it can use.
 */
shared: number, missingLinks: number, 
/**
 * Links into the shared root that lead nowhere.
 */
deadLinks: number, 
/**
 * Skills that it has from elsewhere.
 */
own: number, };

export type Agents = { agents: Array<Agent>, sharedRoot: string, shared: number, dshOnly: number, importable: Array<Importable>, };

export type ApplyUpdates = { id: string, 
/**
 * By the id of each skill to update.
 */
skills: { [key in string]: Decision }, };

export type AudienceChange = { effects: Array<Effect>, 
/**
 * The new ids of the skills that moved.
 */
moved: Array<string>, 
/**
 * Skills that could not be moved; the notes say why.
 */
failed: number, 
/**
 * The operation to undo; absent in a dry run and when nothing changed.
 */
operation: number | null, changed: boolean, summary: Text, files: Array<FileChange>, 
/**
 * Things that the user should know, such as a part that was left alone.
 */
notes: Array<Text>, };

/**
 * A skill's state as one switch shows it.
 */
export type Cell = { state: State, access: Access, reason: Text, reasonCode: string, decidedBy: Scope | null, 
/**
 * The rule at the scope that the switch changes.
 */
rule: State | null, 
/**
 * A narrower scope decides, so the switch would change nothing here.
 */
overridden: boolean, 
/**
 * A wider rule turns it off, so choosing it would not bring it in.
 */
locked: boolean, 
/**
 * Mode Manager gives this mode a saved version.
 */
pinned: boolean, };

export type Change = { 
/**
 * The gate's tables may be out of date.
 */
policy: boolean, 
/**
 * Skillhelm itself changed skill files, which DSH's watcher would take a while to see.
 */
files: boolean, };

export type ChangeSettings = { githubMirror?: string, storeUrl?: string, checkForReleases?: boolean, };

export type CheckRelease = { installation: Installation, 
/**
 * To ask in turn. Absent at first, since finding them costs the adapter a process: `due` then asks for them.
 */
registries: Array<string> | null, 
/**
 * The user asked, so neither the switch nor the interval applies.
 */
force: boolean, };

export type Checked = { text: string, 
/**
 * Absent while DSH would not load the text.
 */
form: Form | null, 
/**
 * Why the form could not be applied.
 */
formFault: Failure | null, problem: Problem | null, warnings: Array<Problem>, 
/**
 * The text with its problem repaired, where that is mechanical.
 */
repaired: string | null, tokens: number | null, html: string, };

export type Choose = { scope: Scope, context: Context, names: Array<string>, matching?: Filter, chosen: boolean, };

export type ClearMissing = { 
/**
 * Absent for all that are missing.
 */
names?: Array<string>, context?: Context, };

export type Column = { id: string, name: Text, cost: Cost, 
/**
 * Why DSH gives this mode no catalog.
 */
fault: Text | null, };

export type Conflict = { path: string, 
/**
 * From the file here to the source's.
 */
hunks: Array<Hunk>, 
/**
 * Both, with conflict markers, for the user to edit. Absent when the file is not text on both sides.
 */
marked: string | null, };

export type Context = { mode?: string | null, 
/**
 * The folder whose rules apply, with those of every folder above.
 */
workspace?: string | null, 
/**
 * A known session brings its own mode and workspace.
 */
session?: string | null, 
/**
 * The folder whose project skills are listed, when that is not the workspace.
 */
folder?: string | null, };

/**
 * What a whole catalog costs.
 */
export type Cost = { 
/**
 * Skills that are not off.
 */
available: number, inCatalog: number, onDemand: number, 
/**
 * Absent while they are being counted.
 */
tokens: number | null, budget: number | null, 
/**
 * The states that the user chose exceed the budget by themselves.
 */
overBudget: boolean, };

export type CountUsage = { 
/**
 * 30 by default.
 */
days?: number, 
/**
 * With a mode, only loads in that mode count.
 */
context?: Context, sort?: UsageSort, 
/**
 * Only this skill.
 */
name?: string, };

export type Create = { form: Form, destination?: Destination, 
/**
 * The modes that it starts on in; all by default.
 */
modes?: Array<string>, 
/**
 * Rewrite a skill of this name, keeping a version of it.
 */
replace?: boolean, context?: Context, };

export type Created = { id: string, 
/**
 * The operation to undo; absent in a dry run and when nothing changed.
 */
operation: number | null, changed: boolean, summary: Text, files: Array<FileChange>, 
/**
 * Things that the user should know, such as a part that was left alone.
 */
notes: Array<Text>, };

export type Decision = { 
/**
 * For each file in conflict.
 */
resolutions: { [key in string]: Resolution }, acceptRisk: boolean, };

export type Destination = "dsh" | "all-agents" | "project";

export type Details = { sourceName: Text, form: 'folder' | 'flat' | 'link' | 'bundled' | 'not-a-file', formName: Text, linkTarget: string | null, provider: string, whenToUse: string | null, detail: string | null, 
/**
 * What the skill's own frontmatter says.
 */
ownState: State, shadows: Array<string>, states: Array<ScopeState>, warnings: Array<Problem>, installedFrom: OriginDetails | null, 
/**
 * The instructions, as HTML that runs and loads nothing.
 */
html: string, id: string, name: string, displayName: string | null, tags: Array<string>, description: string, intro: string | null, source: Source, 
/**
 * The skill file, if it is one.
 */
path: string | null, readOnly: boolean, 
/**
 * Its entry in the root is a link or a junction.
 */
linked: boolean, origin: OriginBadge | null, tokens: number | null, bodyTokens: number | null, 
/**
 * Whether the scope's own `only` names it.
 */
chosen: boolean, 
/**
 * One for each column; `null` where that mode does not have the skill.
 */
modes: Array<Cell | null>, 
/**
 * Present for a text match.
 */
snippet: string | null, state: State, access: Access, reason: Text, reasonCode: string, decidedBy: Scope | null, 
/**
 * The rule at the scope that the switch changes.
 */
rule: State | null, 
/**
 * A narrower scope decides, so the switch would change nothing here.
 */
overridden: boolean, 
/**
 * A wider rule turns it off, so choosing it would not bring it in.
 */
locked: boolean, 
/**
 * Mode Manager gives this mode a saved version.
 */
pinned: boolean, };

export type Diagnose = { context?: Context, 
/**
 * Warnings take a reading of every skill, which problems do not.
 */
skipWarnings?: boolean, };

export type Diagnosis = { problems: Array<ProblemReport>, warnings: Array<ProblemReport>, };

export type Difference = { name: string, status: Drift, description: Text, source: string, };

export type Draft = { 
/**
 * The file so far; absent for a new skill.
 */
text?: string, 
/**
 * Applied to that text.
 */
form?: Form, 
/**
 * Where a new skill is to go, so that a name that is taken there is found while it is typed.
 */
place?: DraftPlace, };

export type DraftPlace = { destination: Destination, context: Context, };

export type Drift = "missing" | "outdated" | "edited" | "dropped";

/**
 * What a change does to one tool.
 */
export type Effect = { tool: string, action: Action, description: Text, skills: Text, };

export type Explanation = { name: string, 
/**
 * Narrowest first, ending with the skill's own file.
 */
considered: Array<Text>, 
/**
 * Rules for it in scopes that do not apply here.
 */
elsewhere: Array<Text>, state: State, access: Access, reason: Text, reasonCode: string, decidedBy: Scope | null, 
/**
 * The rule at the scope that the switch changes.
 */
rule: State | null, 
/**
 * A narrower scope decides, so the switch would change nothing here.
 */
overridden: boolean, 
/**
 * A wider rule turns it off, so choosing it would not bring it in.
 */
locked: boolean, 
/**
 * Mode Manager gives this mode a saved version.
 */
pinned: boolean, };

export type Exported = { name: string, 
/**
 * A temporary file, which is the caller's to remove.
 */
file: string, };

export type Failure = { status: number, code: string, message: Text, hint: Text | null, };

export type Featured = { source: string, about: Text, };

/**
 * What an operation does at one place outside the state folder.
 */
export type FileChange = { action: 'add' | 'replace' | 'remove', path: string, };

export type FileDiff = { path: string, action: 'add' | 'replace' | 'remove', 
/**
 * Empty for a binary or very large file, and when only a permission or the line ends differ.
 */
hunks: Array<Hunk>, };

export type FileInfo = { path: string, size: number, link: string | null, };

export type FileRef = { skill: SkillRef, file: string, };

export type FileText = { 
/**
 * Absent for a binary file, or one over the limit on a SKILL.md.
 */
text: string | null, hash: string | null, };

export type Filter = { text?: string, source?: Source, tag?: string, 
/**
 * In the context's mode or, without one, in any mode.
 */
state?: State, 
/**
 * When given, built-in skills come last in groups, and only these groups are open. Any other filter opens all.
 */
unfolded?: Array<string>, };

export type Finding = { severity: Severity, code: string, 
/**
 * Inside the skill.
 */
path: string, line: number, message: Text, 
/**
 * The words in question, with anything invisible spelled out.
 */
excerpt: string, };

export type Fix = { 
/**
 * The problems' paths; absent for all that can be fixed.
 */
paths?: Array<string>, context?: Context, };

/**
 * A skill as the form shows it.
 */
export type Form = { name: string, description: string, whenToUse: string, instructions: string, modelInvocable: boolean, userInvocable: boolean, };

export type Found = { results: Array<Row>, total: number, };

export type HandedOver = { changes: Array<ModeManagerChange>, };

export type History = { operations: Array<Operation>, };

/**
 * Lines of a unified diff, each starting with a space, `-` or `+`.
 */
export type Hunk = { header: string, lines: Array<string>, };

export type Importable = { name: string, folder: string, skills: number, };

/**
 * The request of a method that takes a context and nothing else.
 */
export type InContext = { context?: Context, };

export type Incoming = { manager: string, description: Text, };

export type Install = { id: string, picks: Array<PickedSkill>, destination?: Destination, context?: Context, };

/**
 * How the plugin is installed in a profile.
 */
export type Installation = { profile: string, 
/**
 * The profile's dependency on the package.
 */
spec: string, version: string, };

export type Installed = { installed: Array<string>, 
/**
 * The operation to undo; absent in a dry run and when nothing changed.
 */
operation: number | null, changed: boolean, summary: Text, files: Array<FileChange>, 
/**
 * Things that the user should know, such as a part that was left alone.
 */
notes: Array<Text>, };

export type Item = { "type": "skill" } & Row | { "type": "group", id: string, title: Text, count: number, open: boolean, };

export type List = { context?: Context, 
/**
 * The scope that the caller's switches change; the context's narrowest by default.
 */
scope?: Scope, filter?: Filter, sort?: Sort, 
/**
 * Adds a column for each mode.
 */
perMode?: boolean, offset?: number, limit?: number, };

export type ListSource = { id: string, destination?: Destination, context?: Context, };

export type Listed = { name: string, 
/**
 * `owner/repo`.
 */
source: string, skillId: string, installs: number, };

export type Listing = { items: Array<Item>, 
/**
 * Of all the items, group headings included.
 */
length: number, matched: number, total: number, cost: Cost, columns: Array<Column>, selection: 'inherit' | 'all' | 'only', 
/**
 * Why the context's mode has no skills.
 */
unavailable: Text | null, 
/**
 * Why DSH cannot finish its scan, and so gives the model none of this.
 */
blocked: Text | null, };

export type Log = { 
/**
 * Only operations older than this one.
 */
before?: number, limit?: number, };

export type Migration = { items: Array<Incoming>, 
/**
 * What was found and cannot be brought over.
 */
skipped: Array<Text>, };

export type MissingSkill = { name: string, rules: Array<Text>, };

export type Mode = { 
/**
 * Empty for a profile without modes, such as headless.
 */
id: string, name: string | null, hasSkillTool: boolean, 
/**
 * Why DSH cannot start this mode or list its skills.
 */
fault: string | null, 
/**
 * Absent when the adapter could not find out; DSH's default roots are then assumed.
 */
roots: Array<ReportedRoot> | null, provided: Array<ProvidedSkill>, };

export type ModeChoice = { id: string, name: Text, 
/**
 * Why it cannot be set.
 */
unavailable: Text | null, budget: number | null, };

/**
 * One entry of Mode Manager's `setSkillModes`.
 */
export type ModeManagerChange = { preset: string, skill: string, enabled: boolean, };

/**
 * The request of a method that takes nothing.
 */
export type Nothing = Record<symbol, never>;

export type Offer = { 
/**
 * Its folder in the source, by which it is picked.
 */
path: string, name: string, originalName: string | null, description: string, files: number, size: number, scripts: Array<string>, 
/**
 * Its warnings and high findings.
 */
findings: Array<Finding>, 
/**
 * What DSH would have refused, and installing repairs.
 */
repaired: Text | null, 
/**
 * Why it cannot be installed.
 */
obstacle: Text | null, 
/**
 * The skill that has its name already, and a name that is free.
 */
clash: string | null, freeName: string, 
/**
 * The skill that has its name was installed from here.
 */
installed: boolean, 
/**
 * An earlier skill of this source has the same files.
 */
duplicate: boolean, 
/**
 * An earlier skill of this source has the same name, and other files.
 */
namesake: boolean, 
/**
 * It is a link to a skill that DSH loads.
 */
alreadyInDsh: boolean, selected: boolean, 
/**
 * Choosing all takes it: it can be installed as it is, under its own name.
 */
inAll: boolean, };

export type OfferContent = { text: string, files: Array<FileInfo>, findings: Array<Finding>, };

export type OpenProject = { path: string, };

export type OpenSource = { source: string, 
/**
 * Only this folder of it.
 */
folder?: string, 
/**
 * More skills to start selected, by name or folder.
 */
skills?: Array<string>, };

export type Opened = { id: string, };

export type Operation = { id: number, at: number, actor: Actor, actorName: Text, kind: string, summary: Text, undoes: number | null, undoneBy: number | null, 
/**
 * What undoing it would need has been deleted for good.
 */
erased: boolean, };

export type OriginBadge = { kind: 'github' | 'git' | 'download' | 'local', status: Status | null, pinned: boolean, };

export type OriginDetails = { source: string, reference: string | null, folder: string, commit: string | null, cause: Text | null, };

/**
 * What a change did, or in a dry run would do.
 */
export type Outcome = { 
/**
 * The operation to undo; absent in a dry run and when nothing changed.
 */
operation: number | null, changed: boolean, summary: Text, files: Array<FileChange>, 
/**
 * Things that the user should know, such as a part that was left alone.
 */
notes: Array<Text>, };

export type Outdated = { skills: Array<SourceStanding>, };

export type Overview = { version: string, skills: number, notLoaded: number, missing: number, 
/**
 * Files at which DSH gives up its scan.
 */
blocking: Array<ProblemReport>, modes: Array<ModeChoice>, sources: Array<SourceChoice>, tags: Array<string>, 
/**
 * Recently opened folders, then any other with settings.
 */
projects: Array<string>, dshRoot: string, budget: number | null, 
/**
 * A budget worth offering, with catalogs as large as they are.
 */
suggestedBudget: number | null, installedFromSources: number, forModeManager: Array<ModeManagerChange>, 
/**
 * What went wrong with the plugin's options.
 */
startFault: Failure | null, };

export type PickedSkill = { path: string, 
/**
 * Install it under this name.
 */
name?: string, 
/**
 * Take the place of the skill that has the name, keeping a version of it.
 */
replace?: boolean, 
/**
 * The user has confirmed its high findings.
 */
acceptRisk?: boolean, };

export type Pin = { skills: Targets, pinned: boolean, };

export type Prepared = { "type": "answer", text: string, } | { "type": "approval", reason: Text, 
/**
 * It loosens a rule, so it needs the user's yes even under full access.
 */
needsUser: boolean, 
/**
 * What to run once approved.
 */
call: ToolCall, };

export type Preview = { id: string, title: string, commit: string | null, skills: Array<Offer>, 
/**
 * Skills that were asked for and that the source does not have.
 */
absent: Array<string>, };

/**
 * Something wrong with one skill, with the line of SKILL.md where it is.
 */
export type Problem = { code: string, line: number | null, message: Text, };

export type ProblemReport = { path: string, fixable: boolean, 
/**
 * It keeps DSH from listing any skill.
 */
blocking: boolean, 
/**
 * The entry that it concerns, if that can be opened in the editor or removed.
 */
skill: string | null, code: string, line: number | null, message: Text, };

export type Profile = { 
/**
 * The default mode first.
 */
modes: Array<Mode>, hasModeManager: boolean, };

export type Progress = { activity: Text, bytes: number, total: number | null, };

/**
 * A skill that the engine cannot find on disk by itself.
 */
export type ProvidedSkill = { name: string, description: string, whenToUse: string | null, modelInvocable: boolean, userInvocable: boolean, path: string | null, 
/**
 * The root that it lies in, if it is a file inside DSH's own package.
 */
root: string | null, provider: string, 
/**
 * DSH's tag, such as `user-dsh` or `bundled`.
 */
source: string, layer: number, rank: number, };

export type ReadOffer = { id: string, path: string, };

export type Reconcile = { 
/**
 * The file when it was opened, the draft, and the file now.
 */
base: string, mine: string, theirs: string, };

export type Reconciled = { 
/**
 * From the file now to the draft.
 */
hunks: Array<Hunk>, 
/**
 * Both sets of edits, if they do not collide.
 */
merged: string | null, };

export type Release = { version: string, tarball: string, 
/**
 * What changed, from the package's `releaseNotes` field.
 */
notes: string | null, };

export type ReleaseStatus = { current: string, available: Release | null, 
/**
 * The command that upgrades by hand.
 */
command: string, upgraded: Upgrade | null, isDevelopment: boolean, due: boolean, fault: Failure | null, };

export type Removed = { removed: Array<string>, 
/**
 * The operation to undo; absent in a dry run and when nothing changed.
 */
operation: number | null, changed: boolean, summary: Text, files: Array<FileChange>, 
/**
 * Things that the user should know, such as a part that was left alone.
 */
notes: Array<Text>, };

export type Repair = { path: string, action: Text, diff: FileDiff | null, };

export type Repaired = { repairs: Array<Repair>, 
/**
 * The operation to undo; absent in a dry run and when nothing changed.
 */
operation: number | null, changed: boolean, summary: Text, files: Array<FileChange>, 
/**
 * Things that the user should know, such as a part that was left alone.
 */
notes: Array<Text>, };

export type ReplaceOff = { names: Array<string>, context?: Context, };

export type Report = { name: string, profile: Profile, 
/**
 * Skills that other plugins gave to one conversation alone.
 */
sessions: { [key in string]: Array<ProvidedSkill> }, };

export type ReportedRoot = { 
/**
 * Absent where it follows from the source: a project's roots and the default ones.
 */
path: string | null, provider: string, 
/**
 * DSH's tag, such as `user-dsh` or `bundled`.
 */
source: string, layer: number, rank: number, };

export type Resolution = "mine" | "theirs" | { "text": string };

export type Review = { 
/**
 * Each skill's gravest first.
 */
findings: Array<SkillFinding>, skills: number, };

export type Row = { id: string, name: string, displayName: string | null, tags: Array<string>, description: string, intro: string | null, source: Source, 
/**
 * The skill file, if it is one.
 */
path: string | null, readOnly: boolean, 
/**
 * Its entry in the root is a link or a junction.
 */
linked: boolean, origin: OriginBadge | null, tokens: number | null, bodyTokens: number | null, 
/**
 * Whether the scope's own `only` names it.
 */
chosen: boolean, 
/**
 * One for each column; `null` where that mode does not have the skill.
 */
modes: Array<Cell | null>, 
/**
 * Present for a text match.
 */
snippet: string | null, state: State, access: Access, reason: Text, reasonCode: string, decidedBy: Scope | null, 
/**
 * The rule at the scope that the switch changes.
 */
rule: State | null, 
/**
 * A narrower scope decides, so the switch would change nothing here.
 */
overridden: boolean, 
/**
 * A wider rule turns it off, so choosing it would not bring it in.
 */
locked: boolean, 
/**
 * Mode Manager gives this mode a saved version.
 */
pinned: boolean, };

export type SaveVersion = { skill: SkillRef, note?: string, };

export type Saving = { without: Cost, with: Cost, };

/**
 * Where a setting applies. The order is narrowest first.
 */
export type Scope = { "session": string } | { "workspace": string } | { "mode": string } | "global";

export type ScopeState = { scope: Scope, title: Text, cell: Cell | null, 
/**
 * Why it cannot be set here.
 */
unavailable: Text | null, };

export type Search = { text: string, limit?: number, context?: Context, };

export type SearchOffer = { tool: Tool, 
/**
 * To follow each catalog message.
 */
note: string, };

export type SearchStore = { text: string, };

export type Select = { selection: Selection, scope?: Scope, context?: Context, };

export type Selection = "inherit" | "all" | { "only": Array<string> };

export type Session = { id: string, mode: string | null, 
/**
 * The folder that it started in.
 */
workspace: string | null, parent: string | null, 
/**
 * A subagent follows its parent's settings; any other child is a fork, which copies them.
 */
isSubagent: boolean, hasStarted: boolean, };

export type SetAudience = { skills: Targets, allAgents: boolean, };

export type SetBudget = { 
/**
 * `null` removes the budget.
 */
tokens: number | null, mode?: string, };

export type SetLabel = { skills: Targets, 
/**
 * Empty to remove it.
 */
displayName?: string, addTags?: Array<string>, removeTags?: Array<string>, };

export type SetStates = { names?: Array<string>, 
/**
 * Adds every skill that a list with this filter shows.
 */
matching?: Filter, to: Wish, scope?: Scope, context?: Context, 
/**
 * With the global scope: turn on in each mode too.
 */
allModes?: boolean, };

export type Settings = { 
/**
 * Replaces GitHub's archive host. Empty for GitHub itself.
 */
githubMirror: string, 
/**
 * Replaces skills.sh. Empty for skills.sh itself.
 */
storeUrl: string, checkForReleases: boolean, };

export type Severity = "info" | "warn" | "high";

export type SkillFinding = { skill: string, severity: Severity, code: string, 
/**
 * Inside the skill.
 */
path: string, line: number, message: Text, 
/**
 * The words in question, with anything invisible spelled out.
 */
excerpt: string, };

/**
 * Names one skill's files. A name will do, unless several roots hold it or DSH does not load it.
 */
export type SkillRef = { name?: string | null, 
/**
 * The entry in its root, as a list gives it in `id`.
 */
path?: string | null, context?: Context, };

export type SkillUpdate = { changes: Array<FileDiff>, conflicts: Array<Conflict>, 
/**
 * Only those that the skill does not have already.
 */
findings: Array<Finding>, name: string, id: string, source: string, status: Status, cause: Text | null, pinned: boolean, };

export type SkillUsage = { name: string, 
/**
 * Absent, as `state` is, if it is no longer installed.
 */
id: string | null, 
/**
 * Loads by the `skill` tool, and by `/name`.
 */
model: number, user: number, last: number | null, byMode: { [key in string]: number }, 
/**
 * Oldest first; empty if it was never loaded.
 */
chart: Array<number>, state: State | null, 
/**
 * What it adds to every request.
 */
tokens: number, };

export type Sort = "name" | "tokens" | "body-tokens" | "modified";

export type Source = "project-dsh" | "project-agents" | "custom" | "user-dsh" | "user-agents" | "package" | "bundled" | "provider";

export type SourceChoice = { source: Source, name: Text, count: number, };

export type SourceStanding = { name: string, id: string, source: string, status: Status, cause: Text | null, pinned: boolean, };

export type Start = { options: unknown, };

export type Started = { tools: Array<Tool>, 
/**
 * Where the last conversation was, which is where DSH is worth scanning ahead.
 */
lastUsed: Context | null, };

export type State = "on" | "model" | "manual" | "on-demand" | "off";

export type Status = "current" | "changed" | "gone" | "unknown";

export type StoreResults = { skills: Array<Listed>, 
/**
 * When there is no text to search for.
 */
featured: Array<Featured>, 
/**
 * The text is an address to open. It is not sent to the store, since it may be private.
 */
isAddress: boolean, };

export type Switched = { 
/**
 * Whether some context now gets more than it did.
 */
loosens: boolean, 
/**
 * What the page is to save through Mode Manager.
 */
forModeManager: Array<ModeManagerChange>, 
/**
 * The operation to undo; absent in a dry run and when nothing changed.
 */
operation: number | null, changed: boolean, summary: Text, files: Array<FileChange>, 
/**
 * Things that the user should know, such as a part that was left alone.
 */
notes: Array<Text>, };

export type Sync = { context: Context, 
/**
 * The skills whose high findings the user has confirmed.
 */
acceptRisk: Array<string>, };

export type SyncStatus = { project: string, hasLock: boolean, locked: number, differences: Array<Difference>, 
/**
 * The `skills` command's project lock is there, and ours is not.
 */
canAdopt: boolean, };

export type Synced = { differences: Array<Difference>, 
/**
 * Warnings and high findings in what is fetched.
 */
findings: Array<SkillFinding>, 
/**
 * Skills that still differ; the notes say why.
 */
failed: Array<string>, 
/**
 * The operation to undo; absent in a dry run and when nothing changed.
 */
operation: number | null, changed: boolean, summary: Text, files: Array<FileChange>, 
/**
 * Things that the user should know, such as a part that was left alone.
 */
notes: Array<Text>, };

export type Table = { 
/**
 * Names with a state of their own here; `null` leaves a skill as its frontmatter has it.
 */
named: { [key in string]: State | null }, 
/**
 * For any other name: the state that it gets, by the state that its frontmatter gives it.
 */
others: { [key in State]?: State }, access: { [key in State]?: Access }, 
/**
 * An entry from one of these providers that is off has no body, and stays off.
 */
placeholderProviders: Array<string>, 
/**
 * Present while some skill is on demand.
 */
onDemand: SearchOffer | null, };

export type TableRequest = { context: Context, hasStarted: boolean, };

export type Targets = { names?: Array<string>, 
/**
 * Entries of roots, as a list gives them in `id`.
 */
paths?: Array<string>, 
/**
 * Adds every skill that a list with this filter shows.
 */
matching?: Filter, context?: Context, };

/**
 * Both languages travel together, so that the reader chooses and a stored text outlives a change of language.
 */
export type Text = { en: string, zh: string, };

export type Tool = { name: string, description: string, parameters: unknown, };

export type ToolCall = { tool: string, arguments: unknown, context: Context, 
/**
 * The preview that the approval described, so that exactly that is installed.
 */
preview: string | null, };

export type Trash = { entries: Array<TrashEntry>, };

export type TrashEntry = { 
/**
 * Where it lies now, for a person to rescue by hand.
 */
id: string, name: string, description: string, from: string, at: number, };

export type TrashRefs = { 
/**
 * Ids, or names, which mean the entry of that name that was removed last.
 */
ids: Array<string>, };

export type TryBudget = { tokens: number, context: Context, };

export type Undo = { 
/**
 * The newest operation still in force by default. Undoing an undo redoes.
 */
id?: number, };

export type Updated = { updated: Array<string>, 
/**
 * Skills that stay as they are; the notes say why.
 */
failed: Array<string>, 
/**
 * The operation to undo; absent in a dry run and when nothing changed.
 */
operation: number | null, changed: boolean, summary: Text, files: Array<FileChange>, 
/**
 * Things that the user should know, such as a part that was left alone.
 */
notes: Array<Text>, };

export type Updates = { id: string, skills: Array<SkillUpdate>, };

/**
 * Left before an upgrade, and shown once the new version runs.
 */
export type Upgrade = { from: string, to: string, 
/**
 * The command that goes back.
 */
back: string, };

export type Usage = { days: number, 
/**
 * When the charts begin.
 */
since: number, skills: Array<SkillUsage>, chart: Array<number>, sessions: number, 
/**
 * Logs that are damaged or in an unknown format. While there are any, no skill is called unused.
 */
unread: number, 
/**
 * In the catalog, and never loaded in these days.
 */
unused: Array<string>, };

export type UsageSort = "cost" | "loads";

export type Version = { number: number, at: number, reason: Text, note: string | null, files: number, tree: string, };

export type VersionRef = { skill: SkillRef, number: number, };

export type VersionView = { 
/**
 * Its SKILL.md.
 */
text: string, files: Array<string>, 
/**
 * What restoring it would change.
 */
changes: Array<FileDiff>, };

export type Versions = { versions: Array<Version>, };

export type Why = { name: string, context?: Context, };

/**
 * A state by name, or what a switch asks for.
 */
export type Wish = "on" | "model" | "manual" | "on-demand" | "off" | "inherit" | "enable" | "allow-model" | "deny-model" | "allow-menu" | "deny-menu";

export type WriteFile = { skill: SkillRef, file: string, text: string, 
/**
 * The `hash` that reading the file gave; `null` for a file that must be new.
 */
base: string | null, };

export interface Methods {
  'list': { request: List; answer: Listing }
  'show': { request: SkillRef; answer: Details }
  'search': { request: Search; answer: Found }
  'overview': { request: InContext; answer: Overview }
  'refresh': { request: InContext; answer: null }
  'project.open': { request: OpenProject; answer: string }
  'set': { request: SetStates; answer: Switched }
  'off.replace': { request: ReplaceOff; answer: Outcome }
  'select': { request: Select; answer: Outcome }
  'choose': { request: Choose; answer: Outcome }
  'why': { request: Why; answer: Explanation }
  'budget.set': { request: SetBudget; answer: Outcome }
  'budget.preview': { request: TryBudget; answer: Saving }
  'missing.list': { request: InContext; answer: Array<MissingSkill> }
  'missing.clear': { request: ClearMissing; answer: Outcome }
  'mode-manager.handed-over': { request: HandedOver; answer: Outcome }
  'log': { request: Log; answer: History }
  'undo': { request: Undo; answer: Outcome }
  'create': { request: Create; answer: Created }
  'copy': { request: SkillRef; answer: Created }
  'remove': { request: Targets; answer: Removed }
  'label': { request: SetLabel; answer: Outcome }
  'draft.check': { request: Draft; answer: Checked }
  'draft.reconcile': { request: Reconcile; answer: Reconciled }
  'file.list': { request: SkillRef; answer: Array<FileInfo> }
  'file.read': { request: FileRef; answer: FileText }
  'file.write': { request: WriteFile; answer: Outcome }
  'file.delete': { request: FileRef; answer: Outcome }
  'version.list': { request: SkillRef; answer: Versions }
  'version.save': { request: SaveVersion; answer: Outcome }
  'version.show': { request: VersionRef; answer: VersionView }
  'version.restore': { request: VersionRef; answer: Outcome }
  'version.delete': { request: VersionRef; answer: Outcome }
  'trash.list': { request: Nothing; answer: Trash }
  'trash.restore': { request: TrashRefs; answer: Outcome }
  'trash.erase': { request: TrashRefs; answer: Outcome }
  'doctor': { request: Diagnose; answer: Diagnosis }
  'doctor.fix': { request: Fix; answer: Repaired }
  'source.open': { request: OpenSource; answer: Opened }
  'source.list': { request: ListSource; answer: Preview }
  'source.read': { request: ReadOffer; answer: OfferContent }
  'source.review': { request: OpenSource; answer: Review }
  'source.install': { request: Install; answer: Installed }
  'store.search': { request: SearchStore; answer: StoreResults }
  'outdated': { request: Targets; answer: Outdated }
  'pin': { request: Pin; answer: Outcome }
  'update.preview': { request: Targets; answer: Updates }
  'update.apply': { request: ApplyUpdates; answer: Updated }
  'agents.list': { request: Nothing; answer: Agents }
  'agents.mend': { request: Nothing; answer: AudienceChange }
  'audience': { request: SetAudience; answer: AudienceChange }
  'migrate.preview': { request: Nothing; answer: Migration }
  'migrate.apply': { request: Nothing; answer: Outcome }
  'usage': { request: CountUsage; answer: Usage }
  'review': { request: Targets; answer: Review }
  'sync.status': { request: InContext; answer: SyncStatus }
  'sync': { request: Sync; answer: Synced }
  'sync.adopt': { request: InContext; answer: Adopted }
  'settings.get': { request: Nothing; answer: Settings }
  'settings.change': { request: ChangeSettings; answer: Outcome }
  'host.start': { request: Start; answer: Started }
  'host.report': { request: Report; answer: null }
  'host.session': { request: Session; answer: null }
  'host.table': { request: TableRequest; answer: Table }
  'host.export': { request: SkillRef; answer: Exported }
  'host.upload': { request: OpenSource; answer: Opened }
  'chat.prepare': { request: ToolCall; answer: Prepared }
  'chat.run': { request: ToolCall; answer: string }
  'release.check': { request: CheckRelease; answer: ReleaseStatus }
  'release.begin': { request: Installation; answer: Release | null }
  'release.dismiss': { request: Installation; answer: null }
}

export const routedMethods = [
    "list",
    "show",
    "search",
    "overview",
    "refresh",
    "project.open",
    "set",
    "off.replace",
    "select",
    "choose",
    "why",
    "budget.set",
    "budget.preview",
    "missing.list",
    "missing.clear",
    "mode-manager.handed-over",
    "log",
    "undo",
    "create",
    "copy",
    "remove",
    "label",
    "draft.check",
    "draft.reconcile",
    "file.list",
    "file.read",
    "file.write",
    "file.delete",
    "version.list",
    "version.save",
    "version.show",
    "version.restore",
    "version.delete",
    "trash.list",
    "trash.restore",
    "trash.erase",
    "doctor",
    "doctor.fix",
    "source.open",
    "source.list",
    "source.read",
    "source.review",
    "source.install",
    "store.search",
    "outdated",
    "pin",
    "update.preview",
    "update.apply",
    "agents.list",
    "agents.mend",
    "audience",
    "migrate.preview",
    "migrate.apply",
    "usage",
    "review",
    "sync.status",
    "sync",
    "sync.adopt",
    "settings.get",
    "settings.change",
] as const

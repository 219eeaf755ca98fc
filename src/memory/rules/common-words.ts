// Words that say nothing of what a conversation is about: English function words, and the talk of any coding session.

const FUNCTION_WORDS = `a about above across after again against ago ahead all almost alone along already also although
always am among an and another any anymore anyone anything anyway anywhere are around as at away back be because been
before behind being below besides between beyond both but by can cannot could did do does doing done down during each
either else enough especially etc even ever every everyone everything everywhere except far few for from further had has
have having he hence her here him his how however i if in inside instead into is it its itself just least less like many
may maybe me might mine more most much must my myself neither never no nobody none nor not nothing now of off often on
once one only onto or other otherwise our out outside over own per perhaps quite rather same several shall she should
since so some somehow someone something sometimes somewhere soon still such than that the their them themselves then
there therefore these they this those though through thus till to together too toward towards under unless until up upon
us very via vs was we well were what whatever when whenever where whether which while who whole whom whose why will with
within without would yet you your yourself two three four five six seven eight nine ten first second third twice
dont doesnt didnt cant wont isnt im ive lets thats whats e.g i.e`;

const CHAT = `ah amazing awesome bad best better big bit btw cool correct easy excellent fine good great happy hello hey
hi hmm idea kind little lot nah nice nope oh ok okay perfect please pls pretty quick ready right simple small sorry sort
stuff sure thank thing wrong yeah yep yes yup able actual available basic clear complete current different due early
entire exact extra final full general hard high important key large last late later latest likely long low main minor
missing necessary new next obvious old original overall possible potential previous prior probably proper real recent
related relevant separate short similar single specific true false unused useful usual valid worth today tomorrow
yesterday day week time way case point part place reason end top bottom side rest bunch couple number minute moment`;

const VERBS = `add address adjust agree allow appear apply ask assume avoid become begin break bring broke broken call
came change check choose clean close come confirm consider contain continue cover create decide define delete describe
discuss double drop edit enable ensure exist expect explain fail feel figure find finish fix focus follow forget found
gave get give given go goes gone got guess handle happen help hit hold identify ignore implement improve include introduce
investigate keep kept know leave left let list look made make match mean meant mention miss modify move need note notice
open pass pick prefer proceed produce propose provide put ran read receive recommend remain remember remove rename
replace require rerun resolve return rewrite run said say see seem seen send set show shown skip sound start stay stop
suggest summarise summarize support suppose take taken talk tell think thought told took try turn understand update use
verify wait want went wonder work write written wrote`;

const SESSION_TALK = `analysis answer app approach argument assistant behavior behaviour branch bug claude code codebase
comment commit content context detail diff dir directory error example existing feature feedback file finding folder func
function goal helper implementation info information issue item level line local logic merge message method name nil null
option origin output overview path phase plan pr problem program project pull push question rebase redacted repo
repository request result review scope section solution src state step string summary task test text todo type
ultrathink uncommitted user value variable verification version image`;

const COMMON = new Set(`${FUNCTION_WORDS} ${CHAT} ${VERBS} ${SESSION_TALK}`.split(/\s+/));
const ENDINGS: [RegExp, string][] = [
  [/(s|d|ly)$/, ""],
  [/(es|ed|ing|er|est)$/, ""],
  [/ing$/, "e"],
  [/(ies|ied|ily)$/, "y"],
  [/(.)\1(ed|ing)$/, "$1"],
];

/** `word`, which is in lower case, and whatever it may be the plural, past or other regular form of. */
export const stemsOf = (word: string): string[] => [
  word,
  ...ENDINGS.map(([ending, stem]) => word.replace(ending, stem)),
];

const FUNCTION = new Set(FUNCTION_WORDS.split(/\s+/));
export const isFunctionWord = (word: string): boolean => FUNCTION.has(word);

const SMALL_TALK = new Set(CHAT.split(/\s+/));
export const isChat = (word: string): boolean => SMALL_TALK.has(word);

export const isCommon = (word: string): boolean => COMMON.has(word) || stemsOf(word).some((stem) => COMMON.has(stem));

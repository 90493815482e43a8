/** Words and abbreviations that are common in names, in their plain forms. */
export const commonWords = `
  able abort about above absent absolute accept access account acre act action active actor actual adapt add address
  adjust admin adult advance affect after age agent ago aim air alarm album alert alias align alive all allocate
  allow alpha alter altitude amend amount anchor and angel angle animal annual answer any app appear append apple
  apply approve arc archive area arg argument arm array arrive arrow art article ascend ask assert asset assign
  assignee assume async attach attack attempt attend attr attribute audio audit auth author auto available average
  await award away axes axis back backup bad badge bag bake balance ball ban band bank bar bare base basic basket
  bat batch bath bay bead beam bean bear beat bed beer before begin bell below belt bench bend best bet beta between
  bias bid big bike bill bin binary bind bird birth bit bite black blank blend blink blob block blog blue blur board
  boat body bold bolt bond bone bonus book bool boolean boost boot border borrow bot both bottom bought bounce bound
  bow bowl box boy brace bracket brain brake branch brand bread breadth break breed brick bridge brief bright bring
  broad broker brown browse brush buck bucket budget buff buffer bug build built bulk bump bunch bundle burn burst
  bus busy but button buy byte cab cable cache cage cake calc calculate calendar call came camera camp can cancel
  candidate canvas cap capacity capital caption capture car card care cargo carry cart case cash cast casual cat
  catalog catch category causal cause ceil cell cent center chain chair chance change channel chapter char character
  charge chart chat cheap cheat check chest child children chip choice choose chord chose chunk cipher circle cite
  city claim clamp clash class clause clean clear click client clip clock clone close cloud club clue cluster coach
  coal coast coat code codec coin col cold collect collection colon color column combine come comma command comment
  commit common company compare compile complete component compose compress compute con concat condition conf config
  configure confirm conflict conform conn connect connection console const constant construct consume contact
  contain content contest context continue contract contrast control convert cook cookie cool coord copy cord core
  corn corner correct cos cost could count country county coupon course court cover crash crate crawl create credit
  crew crop cross crowd crown cube cup cur currency current cursor curve custom customer cut cycle daily damage dark
  dart dash data database date day dead deal dear death debit debt debug dec decimal deck declare decline decode
  decrease decrement decrypt deep def default defect defer define deflate degree del delay delete delimiter deliver
  delta demand demo dense deny depart department depend deploy deposit depth deque dequeue derive desc descend
  describe description desert design desk dessert dest destination destroy detach detail detect dev device dial
  dialog dice dict dictionary die diet diff differ difference dig digest digit dim dimension dir direct direction
  directory dirty disable disc discard discount dish disk dispatch display dispose dist distance div dive divide doc
  dock document dog domain done door dose dot double down download draft drag drain draw dress drift drink drive
  drop dry dual duck due dump duplicate duration dust duty each early earn ease east easy eat echo edge edit effect
  effort egg elapse elect elem element else email embed emit employ employee empty enable encode encrypt end enemy
  energy engine enqueue ensure enter entity entry enum enumerate env environ environment epoch equal erase err error
  escape estimate eval evaluate even event ever every exact exam example exceed except exception excerpt excess
  exchange exclude exec execute exist exit exp expand expect expend expense expert expire explain explode explore
  export expose express expression ext extend extension extent external extra extract eye face fact factor factory
  fade fail failure fair fake fall false family fan far fare farm fast fat fatal fate fault fear feat feature fee
  feed feel feet fetch few field fig figure file fill film filter final find fine finish fire firm first fish fit
  five fix flag flame flash flat flatten flaw fleet flex flight flip float flock flood floor flour flow flower flush
  fly focus fold follow font foo food fool foot for force fork form formal format former formula fort forum forward
  found four fraction frame free freeze frequency fresh friend from front frozen fruit fuel full fun func function
  fund fuse future gain game gamma gap gas gate gather gauge gave gear gem gen gender gene general generate
  generator genre get gift girl git give glass glob global globe goal goat gold good got grab grace grade grain gram
  grand grant grape graph grass gray great greater green greet grid grip gross ground group grow guard guess guest
  guide guild hair half hall halt hand handle hang happy hard has hash hat have head health heap hear heart heat
  heavy height held hello help here hero hex hidden hide high hill hint hire history hit hold hole home hook hop
  hope horizontal horn horse hose host hot hotel hour house hover how html http hub hue human hunt ice icon idea
  ideal ident identity idle idx ignore image img immediate impact implement import inc inch include income increase
  increment indent index indices infer inflate info inform init initial initialize inject ink inner input insert
  inset inside inspect install instance instant int integer intend intent interest interface intern internal
  internet interval into intranet invalid inventory inverse invert invest invite invoice invoke iron issue item iter
  iterate iterator jam jar job join joint journal json judge jump just keep kept kernel key kick kid kill kind king
  kit knew know known kwargs lab label lack lake lamp land lane lang language lap large last lat latch late latency
  latest latitude latter launch law lay layer layout lazy lead leaf leak lean leap learn lease least leave led
  ledger left leg legal legend len lend length lens less lesson let letter level lever lib library license lie life
  lift light like lime limit line linear link lint lion list listen literal live load loan local locale locate
  location lock log logic login logo logout lon long longitude look lookup loop loose lose loss lost lot loud love
  low lower luck lunch mac machine macro made magic mail main major make male man manage manifest manual many map
  margin mark market marry marshal mart mask mass master mat match mate material math matrix matter max maximum may
  meal mean measure meat medal media median medium meet mem member memo memory men mention menu merge mesh mess
  message met meta metal meter method metric micro mid middle might migrate mile milk mill min mind mine minimum
  minor mint minus minute mirror miss mist mix mobile mock mod modal mode model modify module modulo moment money
  monitor month mood moon moral more morning most motion motor mount mouse mouth move movie msg much mul multi
  multiple multiply music must mutate mute nail name narrow nation native nav navigate near neat neck need negate
  negative neighbor nest net network never new next nice night nine node noise non none noon norm normal normalize
  north nose not notation note nothing notice notify noun now null num number numeric nut obj object observe occur
  odd off offer office offset often oil old omit once one online only onto open operand operate operation operator
  opt option oral orange orbit order organ origin original other our out outer outlet outline output outside oven
  over overlap overlay owe own pace pack package packet pad page paid pain paint pair pale pan pane panel panic
  paper par parallel param parameter parent park parse part partial partition party pass passive password past paste
  pat patch patent path patient pattern pause pay payload payment peak pear peek peel peer pen penalty pend people
  per percent percentage perfect perform period permission permit persist person personal personnel pest pet phase
  phone photo phrase pic pick picture pie piece pile pill pilot pin pine ping pink pint pipe pit pitch pivot pixel
  place plain plan plane planet plant plate platform play please plot plug plugin plus pod poem point pole police
  policy poll pond pong pool poor pop popular populate port portal pos pose position positive possible post pot
  pound pour power pre precede precise precision predicate predict prefer prefix premium prepare prepend presence
  present preset press pretty prev prevent preview previous price pride primary prime principal principle print
  prior priority private prize prob probe problem proc proceed process prod produce product profile profit program
  progress project promise promo promote prompt proof prop proper property propose protect proto protocol prove
  provide proxy prune pub public publish pull pulse pump punch purchase pure purge purpose purse push put qty
  quality quantile quantity quarter quartile query quest question queue quick quiet quit quite quiz quota quote race
  rack radian radio radius radix rail rain raise ram ramp ran rand random range rank rare rat rate ratio raw ray
  reach react read ready real realm rear reason rec recall receipt receive recent recipe recipient record recover
  rect recur red redirect redo reduce reel ref refer reference reflect refresh refund refuse reg regex region
  register registry regular reject rel relate relation relative relay release reload remain remark remind remote
  remove rename render renew rent rep repair repay repeat replace replay reply repo report repository repr req
  request require res rescue resent reserve reset resign resize resolve resort resource respect respond response
  rest restart restore result resume retail retain retire retrieve retry return reveal revenue reverse revert review
  revise revoke reward rice rich ride right ring rise risk rival river road robot rock role roll roof room root rope
  rose roster rotate rough round route routine row rub rule run rush rust sack safe said sail salary sale salt same
  sample sand sat save saw say scalar scale scan scatter scene schedule schema scheme school scope score scrap
  scrape screen script scroll sea seal search season seat sec second secret section sector secure see seed seek seem
  seen segment select selection self sell send sense sensor sent sentence sep separate separator seq sequence serial
  serialize series serve service session set setting settle setup seven sever severe shade shadow shake shall
  shallow shape shard share sharp shed sheep sheet shelf shell shift shine ship shirt shock shoe shoot shop shore
  short shot should shout show shrink shuffle shut sick side sigh sight sigma sign signal silent silver similar
  simple simulate sin since sine sing single sink sit site six size skew skill skin skip sky slack slash slate slave
  sleep slice slide slim slip slope slot slow slug small smart smell smile smooth snack snake snap sneak snow soap
  social sock socket soft soil solar sold sole solid solution solve some son song soon sort soul sound soup sour
  source south space spam span spare spark sparse spawn speak spec special speed spell spend spent spice spike spill
  spin spine splice split spoke sport spot spread spring sprint sprite spy sql square src stable stack staff stage
  stair stake stale stall stamp stand standard star start stash stat state statement static station statistic statue
  status stay std steak steal steam steel steep steer stem step stick still stock stone stop storage store storm
  story str straight strain strange strap strategy stream street strength stress stretch strict stride strike string
  stringify strip stripe stroke strong struct structure stub stuck student studio study stuff style sub subject
  submit subscribe subset subtract succeed success such suffix sugar suggest suit suite sum summary sun super supply
  support suppose suppress sure surface survey suspect suspend swap sweep sweet swift swim swing swipe switch sword
  symbol sync syntax sys system tab table tablet tag tail take tale talk tall tally tan tank tap tape tar target
  task taste tax taxi tea teach team tear tech tell temp temperature template tempo ten tenant tend tense tensor
  tent term terminal terminate test text than thank that the their them theme then there these thick thin thing
  think third this those though thread threat three threshold throttle through throw thumb tick ticket tide tidy tie
  tier tight tile till tilt time timeout timestamp tin tint tiny tip tire title tmp toast today todo toe toggle
  token told toll ton tone too took tool top topic torch toss total touch tough tour toward tower town toy trace
  track trade traffic trail train trait transact transaction transfer transform transit transition translate
  transmit transport transpose trap trash travel traverse tray treat tree trend trial triangle trick trie trigger
  trim trip triple truck true trunc truncate trunk trust truth try tube tune tuple turn tutor tweak tweet twice twin
  two type typo undefined under undo uniform union unique unit unite unity universe unknown unless untie until
  update upgrade upload upon upper upsert urban urge uri url usage use usual utc util utility uuid vacant val vale
  valid validate validation value valve van var variable variance variant vary vase vast vat vault vec vector
  vehicle velocity vendor vent venue verb verbose verify verse version vertex vertical vertices very vest via vice
  video view vine virtual visa visible vision visit visual vital voice void volt volume vote vowel wage wait wake
  walk wall wallet want war ward ware warm warn warp was wash waste watch water watt wave way weak wealth weapon
  wear weather web weed week weigh weight welcome well went were west wet what wheat wheel when where whether which
  while white who whole why wide widget width wife wild will win wind window wine wing wipe wire wise wish witch
  with withdraw withdrawal within without woman women won wood wool word wore work world worm worse worst worth would wrap write written
  wrong wrote xml yaml yard year yellow yes yet yield you young your zero zip zone zoo zoom
`;

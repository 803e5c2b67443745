/** Everyday words of English and of operations, which every vocabulary holds whole. */
export const COMMON_WORDS = new Set(
  `a about above access account action active add after again against agent alert all allow already
  also always an and another answer any anything app application apply approval are argument as ask
  at available avoid back backup bad base be because been before begin being below best between
  block body both branch break bug build but by cache call can cannot case cause change check class
  clean clear client close cloud cluster code come command comment commit common complete component
  config configuration confirm connection const contain container content context control copy
  correct cost could count create critical current custom customer data database date day debug
  default define delete deploy deployment describe description design detail development did
  different direct directly directory disk do document documentation does done down drop dump during
  each early edit else empty enable end engineer enough ensure entry environment error even event
  every everything example except exist expect explain explicit export fail failure false feature
  few field file final find first fix flag folder follow for force format found free from full
  function general generate get git give go good group guard guide had half hand handle hard has
  have head health help here high hold home host hour how if image implement import important in
  include index information input inside install instead interface into is issue it item its job
  just keep key know language large last later least leave less let level like limit line link list
  live load local lock log long look low machine made main make manage manual many match may mean
  memory merge message method might minute miss mode model modify module more most move much must
  name need network never new next no node normal not note nothing now number object of off often
  old older on once one only open operation option or order other our out output outside over own
  package page part pass password path pattern payment people per permission person pipeline place
  plan point policy port prefer present print private problem process product production project
  prompt protect provide public pull push put query question quick read ready real reason recent
  record reference release remote remove replace report repository request require resource response
  restart restore result return review right risk role root rule run safe same save say schema
  script search second secret section security see send server service session set shell short
  should show simple since single size skill small so some something source space specific stack
  standard start state status stay step still stop storage store string structure such summary
  support sure system table tag take target task team tell template test text than that the their
  them then there these they thing this those three through time to today token too tool true try
  turn two type under unless until up update usage use user usually valid validation value variable
  verify version very via view volume wait want warning was way we web week well were what whatever
  when where whether which while who whole why will window with within without word work workflow
  would write wrong yes yet you your`.split(/\s+/),
);

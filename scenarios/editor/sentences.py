from scenarios.wording.sentences import Sentences as Sentences
